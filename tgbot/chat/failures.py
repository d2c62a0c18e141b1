"""Telegram's many errors, sorted by what can be done about them."""

from datetime import timedelta

from telegram import error as ptb

from tgbot.tables.ids import ChatId

_MESSAGE_GONE = ("message to edit not found", "message can't be edited", "message_id_invalid")
_CHAT_LOST = (
    "chat not found",
    "not enough rights",
    "have no write access",
    "chat_write_forbidden",
    "can't initiate conversation",
    "topic_closed",
    "topic_deleted",
    "message thread not found",
)


class CallError(Exception):
    """A call that may be made again. It may also have taken effect."""


class FloodWaitError(CallError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"flood control: wait {seconds:g} s")
        self.seconds = seconds
        self.was_an_edit = False


class TokenRefusedError(CallError):
    pass


class NotFoundError(CallError):
    """The server does not know the method, or a proxy has answered in its place."""


class ConflictError(CallError):
    """Someone else is taking this bot's updates."""


class RefusedError(CallError):
    """Telegram understood the call and will never accept it."""


class NotModifiedError(RefusedError):
    pass


class MessageGoneError(RefusedError):
    pass


class ChatLostError(RefusedError):
    """The bot is blocked, muted or removed, or the topic is closed."""


class ChatMovedError(RefusedError):
    def __init__(self, new_chat: ChatId) -> None:
        super().__init__("the group has become a supergroup")
        self.new_chat = new_chat


def classify(error: BaseException) -> CallError:
    text = str(error).lower()
    match error:
        case ptb.RetryAfter():
            return FloodWaitError(_seconds(error))
        case ptb.ChatMigrated():
            return ChatMovedError(ChatId(error.new_chat_id))
        case ptb.Conflict():
            return ConflictError(str(error))
        case ptb.Forbidden():
            return ChatLostError(str(error))
        case ptb.InvalidToken() | ptb.EndPointNotFound():
            # PTB gives a proxy's 404 the same name as Telegram's 401, and quotes the token.
            refused = "unauthorized" in f"{text} {error.__cause__}".lower()
            return TokenRefusedError("Unauthorized") if refused else NotFoundError("Not Found")
        case ptb.BadRequest() if "message is not modified" in text:
            return NotModifiedError()
        case ptb.BadRequest() if any(sign in text for sign in _MESSAGE_GONE):
            return MessageGoneError(str(error))
        case ptb.BadRequest() if any(sign in text for sign in _CHAT_LOST):
            return ChatLostError(str(error))
        case ptb.BadRequest():
            return RefusedError(str(error))
        case _:
            return CallError(f"{error}"[:200])


def _seconds(error: ptb.RetryAfter) -> float:
    """PTB is changing this from an int to a timedelta."""
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else float(wait)
