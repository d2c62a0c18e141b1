"""Pure rules and computer players, one package a game. No I/O and no words."""

from tgbot.games.digits import Digits
from tgbot.games.interface import AnyGame
from tgbot.games.society import Society

GAMES: dict[str, AnyGame] = {game.name: game for game in (Society(), Digits())}
