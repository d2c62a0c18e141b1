"""One person's press or message, and the ways to answer it in their chat."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Unpack

from tgbot.chat.letters import Letters, Traits
from tgbot.hosting.background import Tasks
from tgbot.reception.callers import Caller, FromGroup, FromPrivate, Sender
from tgbot.reception.limits import EDIT, MESSAGE
from tgbot.reception.outcomes import Outcome
from tgbot.reception.parts import Reception
from tgbot.screens.drawing import scene_for
from tgbot.screens.menus import language_buttons
from tgbot.screens.replies import Reply, reply_to
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Screen, Voice
from tgbot.screens.voices import Voices
from tgbot.tables.ids import NOBODY, NOWHERE, ChatId
from tgbot.tables.places import ChatPlace
from tgbot.tables.preferences import ChatProfile
from tgbot.tables.record import TableRecord


@dataclass(frozen=True)
class Answering:
    """All that a handler has, besides reception."""

    letters: Letters
    voices: Voices
    # For what takes seconds, which the chat's other updates need not wait for.
    tasks: Tasks
    delete: Callable[[ChatId, int], None]


def place_in_chat(chat: int, message: int, thread: int, is_topic: bool, post: int = 0) -> ChatPlace:
    """A chain of replies has a thread id too, and is no topic. It may hang under a channel's post.

    `post` is that post, where the message replies to it.
    """
    if is_topic:
        return ChatPlace(ChatId(chat), thread)
    return ChatPlace(ChatId(chat), thread=post or (message if thread else 0))


def origin_in(
    place: ChatPlace,
    title: str,
    topic_name: str = "",
    sender: Sender = Sender.PERSON,
    alias: ChatId = NOWHERE,
) -> FromGroup | FromPrivate:
    return (
        FromPrivate(place) if place.private else FromGroup(place, title, topic_name, sender, alias)
    )


@dataclass(slots=True)
class Request:
    caller: Caller
    reception: Reception
    answering: Answering
    # The message that was pressed or typed, and its chat.
    message_in: ChatId = NOWHERE
    message_id: int = 0
    pressed: bool = False

    @property
    def place(self) -> ChatPlace:
        return self.caller.place

    @property
    def message(self) -> int:
        """0 once the request has followed its group to a supergroup."""
        return self.message_id if self.message_in == self.place.chat else 0

    async def profile(self) -> ChatProfile:
        return await self.reception.profiles.of(self.caller)

    async def voice(self, own_language: str | None = None) -> Voice:
        """For a message in this chat. `own_language` counts where nobody else reads it."""
        language = own_language if self.caller.in_private else None
        language = language or await self.reception.profiles.chat_language(self.caller)
        return self.answering.voices(language, self.place)

    def scene(self, record: TableRecord, voice: Voice) -> Scene:
        return scene_for(record, voice, self.caller.user if self.caller.in_private else NOBODY)

    def reply_to(self, outcome: Outcome | None) -> Reply:
        return reply_to(outcome, self.caller.user)

    async def show(
        self,
        subject: str,
        screen: Screen,
        *,
        in_place: bool = False,
        pause: float = 0,
        **traits: Unpack[Traits],
    ) -> None:
        """Post a screen, or with `in_place` turn the pressed message into it."""
        letters, charge = self.answering.letters, self.reception.gate.charge
        if self.caller.is_new and subject not in ("greeting", "help"):
            screen.buttons.append(language_buttons(await self.voice()))
        if in_place and self.pressed and self.message:
            charge(self.caller, EDIT)
            await letters.post(self.place, f"edit:{self.message}", screen, replaces=self.message)
        else:
            if self.pressed:
                await self.reception.visits.limit_bystander(self.caller, subject)
            charge(self.caller, MESSAGE)
            await letters.post(
                self.place, f"{subject}:{self.place.topic}", screen, pause=pause, **traits
            )
