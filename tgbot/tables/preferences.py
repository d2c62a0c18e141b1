"""What a chat has chosen, and what else is known of it."""

from typing import NamedTuple

from msgspec import Struct

from tgbot.games import game_named
from tgbot.tables.ids import ChatId
from tgbot.tables.model import Options

TURN_CHOICES = (30, 60, 120, 600, 3600, 4 * 3600, 12 * 3600, 0)


class Preferences(Struct, frozen=True):
    """A group's choices, or in a private chat a person's. None means not chosen."""

    language: str | None = None
    turn_seconds: float | None = None
    admins_only: bool = False
    rules: frozenset[str] = frozenset()
    time_zone: str | None = None
    # A person's: whether they are reminded of game nights.
    reminders: bool = True

    def turn_or(self, default: float) -> float:
        return default if self.turn_seconds is None else self.turn_seconds

    def options_for(self, game: str, default_turn: float) -> Options:
        rules = tuple(rule for rule in game_named(game).house_rules if rule in self.rules)
        return Options(self.turn_or(default_turn), rules)


class ChatProfile(NamedTuple):
    """What is known of a chat and of the person who acts in it."""

    preferences: Preferences
    own_language: str | None
    reachable: bool
    moved_to: ChatId
    # The mark that this message was dealt with under, or 0.
    seen_as: int
    # The language of the last table at which they sat.
    played_language: str | None
    # In a private chat: the message of a game that has ended within the hour.
    last_ended_message: int
