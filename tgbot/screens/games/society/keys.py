"""High Society's buttons. Within a lot, each row keeps its place."""

from collections.abc import Collection

from tgbot.games.society.model import (
    LUXURY_POINTS,
    AlwaysPay,
    Bid,
    Limit,
    Pass,
    View,
    Withdraw,
)
from tgbot.screens.scene import Scene
from tgbot.screens.screen import UNDO, Button, Rows

_NEXT_BIDS = 5
_JUMPS = 4
_JUMP = 5
_LIMITS = 4


def bidding(scene: Scene, view: View, exact: Collection[int] = ()) -> Rows:
    """Bids that the reader can pay exactly are marked."""
    words, key, last = scene.words, scene.move_button, view.price + _NEXT_BIDS
    first_jump = (last + 1) // _JUMP * _JUMP + _JUMP
    bids = (range(view.price + 1, last + 1), range(first_jump, first_jump + _JUMPS * _JUMP, _JUMP))
    return [
        *(
            [key(words.number(bid), Bid(bid), "success" if bid in exact else None) for bid in row]
            for row in bids
        ),
        # Translators: a button that has the bot bid up to this amount; keep it very short.
        [key(words.say("max {amount}", amount=limit), Limit(limit)) for limit in _limits(view)],
        [
            # Translators: takes back a limit, or a pass that was given ahead.
            key(f"{UNDO} " + words.say("Withdraw"), Withdraw()),
            key(words.say("Pass"), Pass(ahead=True), "danger"),
        ],
    ]


def _limits(view: View) -> range:
    """Multiples of the lot's points. Anyone may be aiming at one, so they change only together."""
    assert view.luxury is not None
    step = max(2, LUXURY_POINTS[view.luxury])
    passed = view.price // (_LIMITS * step) * _LIMITS * step
    return range(passed + step, passed + (_LIMITS + 1) * step, step)


def always_pay(scene: Scene, is_on: bool = False) -> Button:
    label = ("🟢 " if is_on else "⚪ ") + scene.words.say("Always pay the suggested way")
    return scene.move_button(label, AlwaysPay(not is_on))
