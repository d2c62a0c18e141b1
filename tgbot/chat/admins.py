"""Who a group's admins are. Nothing is remembered: most bots are not told when that changes."""

from contextlib import suppress

from tgbot.chat.api import Api
from tgbot.chat.failures import CallError, RefusedError
from tgbot.tables.ids import ChatId, UserId

# The chat's other updates wait for the look-up, so it is brief.
_LOOKUP_SECONDS = 2


async def is_admin(api: Api, chat: ChatId, user: UserId) -> bool | None:
    """None if Telegram will not say just now."""
    try:
        admins = await api.call("getChatAdministrators", _LOOKUP_SECONDS, chat_id=chat)
        if any(admin["user"]["id"] == user for admin in admins):
            return True
        # The list can leave out anonymous admins, whose presses carry their real ids.
        with suppress(RefusedError):
            member = await api.call("getChatMember", _LOOKUP_SECONDS, chat_id=chat, user_id=user)
            return member["status"] in ("creator", "administrator")
    except (CallError, KeyError, TypeError):
        return None
    return False


async def is_member(api: Api, chat: ChatId, user: UserId) -> bool:
    """False too if Telegram will not say."""
    try:
        member = await api.call("getChatMember", _LOOKUP_SECONDS, chat_id=chat, user_id=user)
        return member["status"] not in ("left", "kicked") and member.get("is_member", True)
    except (CallError, KeyError, TypeError):
        return False
