"""Pure rules and computer players, one package a game. No I/O and no words."""

from tgbot.games.digits import Digits
from tgbot.games.interface import AnyGame
from tgbot.games.practice import Practice
from tgbot.games.society import Society

# Those that people play together, and that the menus offer.
GAMES: dict[str, AnyGame] = {game.name: game for game in (Society(), Digits())}
# The one-player game of practice, the daily puzzle and contests.
LESSON = Practice()


def game_named(name: str) -> AnyGame:
    return LESSON if name == LESSON.name else GAMES[name]
