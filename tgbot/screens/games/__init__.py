"""Each game's screens: one module a game, which offers what `GameScreens` lists."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Protocol

from tgbot.games import LESSON
from tgbot.games.interface import Result
from tgbot.i18n.reading import Unreadable
from tgbot.i18n.words import Words
from tgbot.screens.chart import Chart
from tgbot.screens.games import digits, practice, society
from tgbot.screens.games.extras import Extras
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Lines, Panel, Voice
from tgbot.tables.model import OfGame


class GameScreens(Protocol):
    """Text in capitals is marked with `later`, and translated where it is shown.

    A module may also have `EXTRAS`: see `extras`.
    """

    SIGN: str
    TITLE: str
    PITCH: str
    # Each house rule's name and what it does.
    HOUSE_RULES: Mapping[str, tuple[str, str]]
    # What to say for each of the game's refusals; its numbers fill {first} and {second}.
    EXPLANATIONS: Mapping[StrEnum, str]
    # The command that types a move, such as "bid".
    COMMAND: str
    # Said in the group for every refused typed move, if the true reason could betray a hand.
    NEUTRAL_REFUSAL: str | None

    def rules(self, voice: Voice) -> Lines: ...

    def board(self, scene: Scene, view: OfGame) -> Panel: ...

    def hand(self, scene: Scene, hand: OfGame, leaf: int) -> Panel: ...

    def glance(self, words: Words, hand: OfGame) -> str:
        """The hand in a pop-up."""

    def acknowledge(
        self, words: Words, move: OfGame, before: OfGame, after: OfGame
    ) -> tuple[str, bool]:
        """A pop-up for a move, from the hand before and after; and whether it must be dismissed."""

    def read(self, text: str, hand: OfGame) -> object | Unreadable:
        """The move that typed text means."""

    def summary(self, scene: Scene, view: OfGame, event: OfGame) -> Lines: ...

    def result(self, scene: Scene, view: OfGame, result: Result) -> Lines: ...

    def chart(self, words: Words, view: OfGame) -> Chart:
        """What the picture of a finished game shows."""


SCREENS: dict[str, GameScreens] = {"society": society, "digits": digits}

_NO_EXTRAS = Extras()


def screens_for(game: str) -> GameScreens:
    return practice if game == LESSON.name else SCREENS[game]


def extras_of(game: str) -> Extras:
    return getattr(screens_for(game), "EXTRAS", _NO_EXTRAS)


def read_typed(game: str, command: str | None, text: str, hand: OfGame) -> object | Unreadable:
    if command and (read_command := extras_of(game).read_command):
        return read_command(command, text, hand)
    return screens_for(game).read(text, hand)
