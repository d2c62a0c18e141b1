"""A stand-in for Telegram: the Bot API over HTTP on loopback, and people to talk to the bot."""

from .errors import ApiError
from .faults import Fault
from .model import Answer, Button, Call, Chat, Message, Person, Press, RawUpdate, Upload
from .standin import StandIn
from .text import clean_text, parse_html

__all__ = [
    "Answer",
    "ApiError",
    "Button",
    "Call",
    "Chat",
    "Fault",
    "Message",
    "Person",
    "Press",
    "RawUpdate",
    "StandIn",
    "Upload",
    "clean_text",
    "parse_html",
]
