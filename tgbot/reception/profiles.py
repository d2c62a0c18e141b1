"""What is remembered of a caller and their chat, and the languages that follow from it."""

from msgspec.structs import replace

from tgbot.i18n.language import language_of_app
from tgbot.reception.afterwards import if_possible
from tgbot.reception.callers import Caller, FromGroup
from tgbot.reception.language import Speaker
from tgbot.store.chats import ChatStore
from tgbot.store.clock import Clock
from tgbot.tables.homes import Home
from tgbot.tables.ids import UserId, private_chat_of
from tgbot.tables.places import ChatPlace
from tgbot.tables.preferences import ChatProfile
from tgbot.tables.venues import PrivateMessage, own_message


class Profiles:
    def __init__(self, chats: ChatStore, clock: Clock, default_language: str) -> None:
        self._chats = chats
        self._clock = clock
        self.default_language = default_language

    async def of(self, caller: Caller) -> ChatProfile:
        """Read once. A caller in a group that has become a supergroup follows it."""
        if caller.profile is None:
            profile = await self._chats.read(caller.place.chat, caller.user, caller.action)
            if profile.moved_to and isinstance(caller.origin, FromGroup):
                caller.origin.place = ChatPlace(profile.moved_to)
                profile = await self._chats.read(profile.moved_to, caller.user, caller.action)
            caller.profile = profile
        return caller.profile

    async def speaker(self, caller: Caller) -> Speaker:
        profile = await self.of(caller)
        return Speaker(profile.own_language, caller.app_language, profile.played_language)

    async def own_language(self, caller: Caller, inviter: str | None = None) -> str:
        """Away from any table. A group in which they act counts as having invited them."""
        around = None if caller.place.private else (await self.of(caller)).preferences.language
        speaker = await self.speaker(caller)
        return speaker.language(self.default_language, inviter=inviter or around)

    async def language_of(self, user: UserId, group: str = "", inviter: str = "") -> str:
        """For someone who is written to unasked, so that their app is not known."""
        profile = await self._chats.read(private_chat_of(user), user)
        speaker = Speaker(profile.own_language, played=profile.played_language)
        return speaker.language(self.default_language, group, inviter)

    async def chat_language(self, caller: Caller) -> str:
        """A group keeps the language of whoever first spoke to the bot."""
        if not isinstance(caller.origin, FromGroup):
            return await self.own_language(caller)
        if chosen := (await self.of(caller)).preferences.language:
            return chosen
        guess = language_of_app(caller.app_language, self.default_language)
        return await self._chats.meet(caller.place.chat, guess)

    async def notice_newcomer(self, caller: Caller) -> None:
        """Someone who comes by a link may have seen no greeting, and so no choice of language."""
        profile = await self.of(caller)
        has_been_here = profile.reachable and profile.played_language
        caller.is_new = not (profile.own_language or has_been_here)

    async def own_message(self, caller: Caller, home: Home, language: str) -> PrivateMessage:
        """For someone who is about to sit down."""
        return replace(
            own_message(home, caller.user, caller.private_place, language),
            app_language=caller.app_code,
            active=self._clock(),
            is_first_table=not (await self.of(caller)).played_language,
        )

    async def note_seated(self, caller: Caller, language: str) -> None:
        with if_possible():
            await self._chats.note_seated(caller.user, language)
