"""What reception needs of Telegram. The chat's front offers it, and `service` wires the two."""

from typing import Protocol

from tgbot.tables.homes import OfGroup
from tgbot.tables.ids import ChatId, UserId
from tgbot.tables.model import AnyTable


class Groups(Protocol):
    """Each answer is None if Telegram will not say just now."""

    async def is_admin(self, chat: ChatId, user: UserId) -> bool | None: ...

    async def is_member(self, chat: ChatId, user: UserId) -> bool | None: ...


class Messenger(Protocol):
    """Telling people other than the caller."""

    async def call_to_lobby(
        self, user: UserId, language: str, game: str, group: OfGroup
    ) -> None: ...

    async def call_to_rematch(
        self, user: UserId, language: str, lobby: AnyTable, inviter: str
    ) -> None: ...

    async def renew_menu(self, chat: ChatId) -> None: ...
