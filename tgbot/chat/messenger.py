"""The letters that reception has sent to people other than its caller."""

from tgbot.chat.letters import Letters
from tgbot.screens import invitations, menus
from tgbot.screens.voices import Voices
from tgbot.tables.homes import OfGroup
from tgbot.tables.ids import ChatId, UserId, private_chat_of
from tgbot.tables.model import AnyTable
from tgbot.tables.places import ChatPlace
from tgbot.tables.timing import DAY, HOUR


class ChatMessenger:
    """Offers `reception.telegram.Messenger`."""

    def __init__(self, letters: Letters, voices: Voices) -> None:
        self._letters = letters
        self._voices = voices

    async def call_to_lobby(self, user: UserId, language: str, game: str, group: OfGroup) -> None:
        place = ChatPlace(private_chat_of(user))
        screen = menus.lobby_opened(self._voices(language, place), game, group.title)
        await self._letters.post(
            place, f"lobby:{group.place.chat}", screen, life=HOUR / 4, rings=True, must_arrive=True
        )

    async def call_to_rematch(
        self, user: UserId, language: str, lobby: AnyTable, inviter: str
    ) -> None:
        place = ChatPlace(private_chat_of(user))
        voice = self._voices(language, place)
        screen = invitations.rematch(voice, lobby.game, inviter, lobby.id, lobby.invitation)
        await self._letters.post(
            place, f"rematch:{lobby.follows}", screen, life=DAY, rings=True, must_arrive=True
        )

    async def renew_menu(self, chat: ChatId) -> None:
        await self._letters.post_command_menu(chat)
