"""A group's members and admins. Nothing is remembered, since few bots are told of changes."""

from contextlib import suppress

from tgbot.chat.api import Api
from tgbot.chat.failures import CallError, RefusedError
from tgbot.tables.ids import ChatId, UserId

# The chat's other updates wait for the look-up, so it is brief.
_LOOKUP_SECONDS = 2


class TelegramGroups:
    """Offers `reception.telegram.Groups`."""

    def __init__(self, api: Api) -> None:
        self._call = api.call

    async def is_admin(self, chat: ChatId, user: UserId) -> bool | None:
        try:
            admins = await self._call("getChatAdministrators", _LOOKUP_SECONDS, chat_id=chat)
            if any(admin["user"]["id"] == user for admin in admins):
                return True
            # The list can leave out anonymous admins, whose presses carry their real ids.
            with suppress(RefusedError):
                member = await self._call(
                    "getChatMember", _LOOKUP_SECONDS, chat_id=chat, user_id=user
                )
                return member["status"] in ("creator", "administrator")
        except (CallError, KeyError, TypeError):
            return None
        return False

    async def is_member(self, chat: ChatId, user: UserId) -> bool | None:
        try:
            member = await self._call("getChatMember", _LOOKUP_SECONDS, chat_id=chat, user_id=user)
            return member["status"] not in ("left", "kicked") and bool(
                member.get("is_member", True)
            )
        except RefusedError:
            return False
        except (CallError, KeyError, TypeError):
            return None
