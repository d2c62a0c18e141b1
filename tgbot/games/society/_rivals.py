"""How each rival has bid in a game: as the hard player would have, or by a habit."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import exp, log
from random import Random
from typing import NamedTuple

from tgbot.games.society import network, sight, views
from tgbot.games.society.model import LUXURY_POINTS, Bid, Move, Pass, State
from tgbot.games.society.payments import exact_amounts, next_bid

# The habits that are tried, as prices for a point.
_RATES = tuple(0.2 * 1.2**step for step in range(24))
# Before anything is seen, most are thought to be near two a point.
_USUAL = tuple(exp(-2 * log(rate / 2) ** 2) + 0.001 for rate in _RATES)
# How much less a lot says of a habit for each lot that lies between.
_FADING = 0.7
# Nobody is quite predictable: a habit is blurred by this part of the price, and anyone may slip.
_BLUR, _SLIP = 0.12, 0.02
# A rival counts as hard if the network gives its first so many moves these odds, on average.
_MOST_COMPARED, _HARDS_USUAL_ODDS = 30, 0.55


class _Choice(NamedTuple):
    number: int
    # What staying in would have cost for a point.
    rate: float
    stayed: bool


class Rival:
    def __init__(self, states: Sequence[State], seat: int) -> None:
        self._choices = list(_choices_of(states[-1], seat))
        self._odds_by_lot: dict[int, list[float]] = {}
        self.is_hard = self._is_like_hard(states, seat)

    def move(self, state: State, luck: float) -> Move:
        """By habit. The same `luck` gives the same limit all through a lot."""
        assert state.turn is not None
        view = views.view(state)
        assert view.luxury is not None
        rate = Random(luck).choices(_RATES, self._odds_at(view.number))[0]
        limit = round(rate * LUXURY_POINTS[view.luxury])
        amount = next_bid(state.hands[state.turn], view.price, limit)
        return Bid(amount) if amount else Pass()

    def _odds_at(self, number: int) -> list[float]:
        """Of each habit, by the lots nearest to this one."""
        if number not in self._odds_by_lot:
            near = [(each, _FADING ** abs(each.number - number)) for each in self._choices]
            self._odds_by_lot[number] = [
                usual * exp(sum(weight * _fit(each, rate) for each, weight in near))
                for rate, usual in zip(_RATES, _USUAL, strict=True)
            ]
        return self._odds_by_lot[number]

    def _is_like_hard(self, states: Sequence[State], seat: int) -> bool:
        """The hard player gives no orders, and seldom makes a move that its network finds odd."""
        if any(seat in state.ordering + state.ordered for state in states):
            return False
        fits: list[float] = []
        for before, after in pairwise(states):
            if before.turn == seat and not before.paying and len(fits) < _MOST_COMPARED:
                bid = _bid_between(before, after, seat)
                if bid is not None:
                    fits.append(log(_SLIP + odds_of(before, Bid(bid) if bid else Pass())))
        return sum(fits) >= len(fits) * log(_HARDS_USUAL_ODDS)


def odds_of(state: State, move: Bid | Pass) -> float:
    """That the hard player would pass too, or bid at least as much."""
    assert state.turn is not None
    view = views.view(state, state.turn)
    row = sight.sight_of(view, exact_amounts(state.hands[state.turn]))
    passing, *raises = network.odds(row)
    if isinstance(move, Pass):
        return passing / (passing + sum(raises))
    offers = zip(row[sight.RAISES : sight.HEAD], raises, strict=True)
    return sum(odds for amount, odds in offers if amount >= move.amount) / (passing + sum(raises))


def _bid_between(before: State, after: State, seat: int) -> int | None:
    """0 for a pass. None if the seat has not spoken."""
    if len(after.sales) > len(before.sales):
        sale = after.sales[-1]
        return sale.price if sale.buyer == seat else 0
    said = [each for each in after.calls if each.seat == seat and each not in before.calls]
    return (said[0].amount or 0) if said else None


def _choices_of(last: State, seat: int) -> Iterable[_Choice]:
    """On each lot: the most that it bid, and a little above that it gave up, unless it bought."""
    sales = last.sales[len(last.sales) - len(last.reached) :]
    # Whoever has spent everything refuses nothing after that.
    last_bought = max((sale.number for sale in sales if sale.buyer == seat), default=0)
    for sale, reached in zip(sales, last.reached, strict=True):
        points, own = LUXURY_POINTS[sale.luxury], reached[seat]
        if own:
            yield _Choice(sale.number, own / points, stayed=True)
        if sale.buyer != seat and (any(last.hands[seat]) or sale.number < last_bought):
            beaten_by = min((each for each in reached if each > own), default=own)
            yield _Choice(sale.number, (beaten_by + 1) / points, stayed=False)


def _fit(choice: _Choice, rate: float) -> float:
    """The logarithm of its likelihood under a habit."""
    stays = 1 / (1 + (choice.rate / rate) ** (1 / _BLUR))
    return log(_SLIP + (stays if choice.stayed else 1 - stays))
