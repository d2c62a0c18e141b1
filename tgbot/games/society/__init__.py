"""High Society: buy the finest luxuries without ending up the poorest."""

from tgbot.games.society import _guided, computer, hindsight, rules, views
from tgbot.games.society.model import (
    EQUAL_HANDS,
    SHORT_GAME,
    AlwaysPay,
    Bid,
    Limit,
    Move,
    NextWay,
    Pass,
    Pay,
    PayShown,
    PaySuggested,
    Sale,
    State,
    Withdraw,
)


class Society:
    name = "society"
    players = range(3, 8)
    house_rules: tuple[str, ...] = (EQUAL_HANDS, SHORT_GAME)
    _night_rules = (EQUAL_HANDS, SHORT_GAME)
    state_type = State
    event_type = Sale
    move_types: tuple[type[Move], ...] = (
        Bid,
        Pass,
        Pay,
        PaySuggested,
        Limit,
        AlwaysPay,
        Withdraw,
        NextWay,
        PayShown,
    )

    guide = _guided.GUIDE

    start = staticmethod(rules.start)
    legal_moves = staticmethod(rules.legal_moves)
    apply = staticmethod(rules.apply)
    time_out = staticmethod(rules.time_out)
    page = staticmethod(views.page)
    hand = staticmethod(views.hand)
    _keeps_hands = staticmethod(views._keeps_hands)
    view = staticmethod(views.view)
    result = staticmethod(views.result)
    choose = staticmethod(computer.choose)
    review = staticmethod(hindsight.review)

    def awaited(self, state: State) -> int | None:
        return state.turn

    def _moves_unasked(self, state: State) -> bool:
        """Whoever gave a limit on the last lot is likely to be choosing one already."""
        has_spoken = any(call.seat == state.turn for call in state.calls)
        return state.turn in state.ordered and not has_spoken

    def turn_length(self, state: State) -> float:
        return 1 / 3 if state.paying else 1
