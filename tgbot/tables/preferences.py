"""What a chat has chosen."""

from msgspec import Struct

from tgbot.games import game_named
from tgbot.tables.model import Options


class Preferences(Struct, frozen=True):
    """A group's choices, or in a private chat a person's. None means not chosen."""

    language: str | None = None
    turn_seconds: float | None = None
    admins_only: bool = False
    rules: frozenset[str] = frozenset()

    def turn_or(self, default: float) -> float:
        return default if self.turn_seconds is None else self.turn_seconds

    def options_for(self, game: str, default_turn: float) -> Options:
        rules = tuple(rule for rule in game_named(game).house_rules if rule in self.rules)
        return Options(self.turn_or(default_turn), rules)
