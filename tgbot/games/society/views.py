"""The one door through which anything leaves a High Society state."""

from collections.abc import Sequence

from tgbot.games.interface import Result, places_by
from tgbot.games.society import rules
from tgbot.games.society.model import LUXURY_POINTS, Cards, Hand, Player, State, View


def page(state: State) -> int:
    return len(state.sales) + 1


def hand(state: State, seat: int) -> Hand:
    ways = rules.payments(state, seat)
    price, order = rules.price(state) if ways else 0, rules.order_of(state, seat)
    shown = state.way_shown if ways else None
    return Hand(state.hands[seat], price, ways, order, seat in state.always_paying, shown)


def _keeps_hands(before: State, after: State) -> bool:
    """True of most moves: nobody's `hand` differs between the two."""
    return (
        not (before.paying or after.paying)
        and before.hands == after.hands
        and (before.orders, before.always_paying) == (after.orders, after.always_paying)
    )


def view(state: State, seat: int | None = None) -> View:
    return View(
        banker=state.banker,
        equal_hands=state.equal_hands,
        lot_count=len(state.lots),
        number=page(state),
        luxury=None if state.turn is None else state.lots[len(state.sales)],
        turn=state.turn,
        paying=state.paying,
        highest=rules.highest(state),
        calls=state.calls,
        sales=state.sales,
        players=_players(state),
        hand=None if seat is None else hand(state, seat),
        reached=state.reached,
    )


def _players(state: State) -> tuple[Player, ...]:
    owned: list[Cards] = [()] * len(state.hands)
    points = [0] * len(state.hands)
    for sale in state.sales:
        if sale.buyer is not None:
            owned[sale.buyer] += (sale.luxury,)
            points[sale.buyer] += LUXURY_POINTS[sale.luxury]
    return tuple(
        [
            Player(
                luxuries=owned[seat],
                points=points[seat],
                card_count=len(cards),
                broke=not any(cards),
                money=sum(cards) if state.turn is None else None,
            )
            for seat, cards in enumerate(state.hands)
        ]
    )


def poorest(players: Sequence[Player]) -> tuple[int, ...]:
    """The seats that are out when the game has ended."""
    least = min(player.money or 0 for player in players)
    return tuple(seat for seat, player in enumerate(players) if player.money == least)


def result(state: State) -> Result | None:
    if state.turn is not None:
        return None
    players = _players(state)
    out = poorest(players)
    places = places_by(
        [
            (0,) if seat in out else (1, player.points, player.money or 0)
            for seat, player in enumerate(players)
        ]
    )
    winners = tuple(seat for seat, place in enumerate(places) if place == 0 and seat not in out)
    return Result(winners, places)
