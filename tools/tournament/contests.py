"""One challenger among rivals, for many games. The same seed gives the same games."""

from dataclasses import dataclass
from random import Random
from statistics import NormalDist, fmean, stdev
from time import thread_time

from tgbot.games import GAMES
from tgbot.games.interface import Refusal
from tools.tournament.strategies import Strategy

SOCIETY = GAMES["society"]
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Pairing:
    """Each other seat is drawn from `rivals`. With no `target`, the aim is to beat chance."""

    challenger: Strategy
    rivals: tuple[Strategy, ...]
    players: int = 4
    rules: tuple[str, ...] = ()
    target: float | None = None
    game: str = SOCIETY.name
    # The challenger is an exploit, and the aim is that it stays below.
    should_lose: bool = False

    def __str__(self) -> str:
        table = ", ".join((self.game, *self.rules))
        rivals = self.rivals[0] if len(self.rivals) == 1 else "mixed"
        return f"{table}: {self.challenger} v {self.players - 1} {rivals}"


def margin_of(values: list[float]) -> float:
    """Half the confidence interval of their mean, by the normal approximation."""
    return NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * stdev(values) / len(values) ** 0.5


@dataclass(frozen=True)
class Record:
    """The challenger's share of each game's win, and the CPU time of each of its decisions."""

    pairing: Pairing
    shares: list[float]
    decision_ms: list[float]
    # In each game, the lots that nobody bought.
    withdrawn: list[float]

    @property
    def share(self) -> float:
        return fmean(self.shares)

    @property
    def margin(self) -> float:
        return margin_of(self.shares)

    @property
    def aim(self) -> float:
        return self.pairing.target or 1 / self.pairing.players

    @property
    def met(self) -> bool:
        """Only when the whole interval clears the aim."""
        if self.pairing.should_lose:
            return self.share + self.margin < self.aim
        return self.share - self.margin > self.aim


def contest(pairing: Pairing, games: int, seed: int) -> Record:
    """The challenger moves one seat on with each game, and the lead with each full circle."""
    game = GAMES[pairing.game]
    shares, decision_ms, withdrawn = [], [], []
    for number in range(games):
        chance = Random(f"{seed}:{number}")
        leader = number // pairing.players % pairing.players
        state = game.start(pairing.players, leader, chance.getrandbits(64), pairing.rules)
        own_seat = number % pairing.players
        seated = chance.choices(pairing.rivals, k=pairing.players)
        seated[own_seat] = pairing.challenger
        while (seat := game.awaited(state)) is not None:
            view = game.view(state, seat)
            # Reading this clock can cost as much as a move.
            began = thread_time() if seat == own_seat else 0
            move = seated[seat](view, chance)
            if seat == own_seat:
                decision_ms.append(1000 * (thread_time() - began))
            step = game.apply(state, seat, move)
            if isinstance(step, Refusal):
                raise RuntimeError(f"{pairing}, game {number}: {move} was refused: {step}")
            state = step.state
        result = game.result(state)
        assert result is not None
        shares.append(1 / len(result.winners) if own_seat in result.winners else 0.0)
        if game is SOCIETY:
            withdrawn.append(len(state.lots) - sum(sale.buyer is not None for sale in state.sales))
    return Record(pairing, shares, decision_ms, withdrawn)
