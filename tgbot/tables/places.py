"""Where in Telegram something is."""

from msgspec import Struct

from tgbot.tables.ids import ChatId


class ChatPlace(Struct, frozen=True, array_like=True):
    """A chat, and in a forum its topic. General has no topic."""

    chat: ChatId
    topic: int = 0
    # Under a channel's post, only a reply to this message, or to one like it, shows in the thread.
    thread: int = 0

    @property
    def private(self) -> bool:
        return self.chat > 0
