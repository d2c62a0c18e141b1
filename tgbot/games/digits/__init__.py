"""1111-9999: arrange four cards into the number closest to the one on the table."""

from collections.abc import Collection

from tgbot.games.digits import _guided, computer, rules, views
from tgbot.games.digits.model import (
    FINISH_ROUND,
    WORK_IT_OUT,
    Answer,
    Arrange,
    BackTo,
    Confirm,
    DigitsFault,
    GoOn,
    Hint,
    Key,
    KeyLeft,
    Move,
    Place,
    Round,
    State,
    TakeBack,
)
from tgbot.games.interface import Refusal
from tgbot.games.lessons import Progress


class Digits:
    name = "digits"
    players = range(2, 9)
    house_rules: tuple[str, ...] = (FINISH_ROUND, WORK_IT_OUT)
    _night_rules = (FINISH_ROUND,)
    state_type = State
    event_type = Round
    move_types: tuple[type[Move], ...] = (
        Place,
        BackTo,
        Confirm,
        Arrange,
        Key,
        Answer,
        GoOn,
        KeyLeft,
        Hint,
        TakeBack,
    )
    guide = _guided.GUIDE

    start = staticmethod(rules.start)
    legal_moves = staticmethod(rules.legal_moves)
    apply = staticmethod(rules.apply)
    time_out = staticmethod(rules.time_out)
    hand = staticmethod(views.hand)
    view = staticmethod(views.view)
    result = staticmethod(views.result)
    choose = staticmethod(computer.choose)
    review = staticmethod(views.review)

    def page(self, state: State) -> int:
        return state.round

    def progress(self, state: State, seat: int) -> Progress:
        tally = state.tallies[seat]
        return Progress(len(tally.scores), tally.closest, tally.sums, tally.right)

    def unfair(self, move: Move, rules: Collection[str]) -> Refusal | None:
        """Why a move may not be made where people compete. The coach gives everyone its hints."""
        is_secret_help = isinstance(move, Hint) and WORK_IT_OUT not in rules
        return Refusal(DigitsFault.NO_HINTS) if is_secret_help else None

    def awaited(self, state: State) -> int | None:
        return state.turn

    def turn_length(self, state: State) -> float:
        return 2
