"""The part of `reception.intents` that a game's screens may use."""

from tgbot.reception.intents import ANY_SEAT, Browse

__all__ = ["ANY_SEAT", "Browse"]
