"""The one door through which anything leaves a 1111-9999 state."""

from collections.abc import Sequence

from msgspec.structs import replace

from tgbot.games.digits import rules
from tgbot.games.digits.model import LIMITS, Hand, Review, State, View
from tgbot.games.interface import Result, places_by


def hand(state: State, seat: int) -> Hand:
    return Hand(
        round=state.round,
        cards=state.hands[seat],
        target=rules.target(state, seat),
        draft=state.drafts[seat],
        on_turn=state.turn == seat,
        played=rules.has_played(state, seat),
        question=state.question if state.turn == seat else None,
        review=state.reviews[seat],
    )


def view(state: State, seat: int | None = None) -> View:
    players = len(state.hands)
    return View(
        dealer=state.dealer,
        limit=LIMITS[players],
        round=state.round,
        centre=state.centre,
        hands=state.hands,
        targets=tuple(rules.target(state, each) for each in range(players)),
        plays=state.plays,
        tallies=state.tallies,
        question=state.question and replace(state.question, keyed=(), wrong=()),
        turn=state.turn,
        hand=None if seat is None else hand(state, seat),
    )


def result(state: State) -> Result | None:
    if state.turn is not None:
        return None
    places = places_by([(-tally.score,) for tally in state.tallies])
    return Result(tuple(seat for seat, place in enumerate(places) if place == 0), places)


def review(states: Sequence[State], turns: object, seat: int) -> tuple[Review, ...]:
    """Each of a seat's plays, beside the closest."""
    return tuple(dict.fromkeys(filter(None, (state.reviews[seat] for state in states))))
