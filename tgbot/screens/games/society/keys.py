"""High Society's buttons. Within a lot, each row keeps its place."""

from collections.abc import Sequence

from tgbot.caches import short_lived
from tgbot.games.society.model import (
    LUXURY_POINTS,
    PASS_AHEAD,
    AlwaysPay,
    Bid,
    Hand,
    Limit,
    Move,
    NextWay,
    Pass,
    PayShown,
    PaySuggested,
    View,
    Withdraw,
)
from tgbot.games.society.payments import exact_amounts
from tgbot.i18n.words import Words
from tgbot.reception.intents import Prefer
from tgbot.screens.scene import MoveFace, Scene
from tgbot.screens.screen import UNDO, Button, Rows

SECRET = "🤫"

_NEXT_BIDS = 3
_JUMPS = 2
_JUMP = 5
_LIMITS = 3

Offer = tuple[tuple[Move, ...], ...]


def offered_bids(price: int) -> list[int]:
    last = price + _NEXT_BIDS
    jump = (last + 1) // _JUMP * _JUMP + _JUMP
    return [*range(price + 1, last + 1), *range(jump, jump + _JUMPS * _JUMP, _JUMP)]


def _limits(price: int, luxury: int) -> Sequence[int]:
    """Multiples of the lot's points, all above the price.

    Anyone may be aiming at one. So when the bidding overtakes the first, an amount below the second
    takes its place, and the row moves on only with the second.
    """
    step = max(2, LUXURY_POINTS[luxury])
    following = (price // step + 1) * step
    halfway = (price + following + 1) // 2
    first = [halfway] if price // step % 2 and halfway < following else []
    return [*first, *range(following, following + (_LIMITS - len(first)) * step, step)]


def moves_offered(scene: Scene, view: View, hand: Hand | None) -> Offer:
    """Row by row. Only a message that one person reads can leave out what they cannot afford."""
    if scene.table.scripted:
        return (scene.table.scripted,) if scene.awaits_reader else ()
    assert view.luxury is not None
    return _offer(view.price, view.luxury, sum(hand.cards) if hand else None)


@short_lived(1024)
def _offer(price: int, luxury: int, money: int | None) -> Offer:
    bids = [bid for bid in offered_bids(price) if money is None or bid <= money]
    # A limit beyond one's money stands for all of it, so the first is always of use.
    limits = _limits(price, luxury) if bids else ()
    return (*map(Bid, bids),), (*map(Limit, limits),), (Pass(ahead=True),)


def bidding(scene: Scene, offered: Offer, hand: Hand | None = None) -> Rows:
    """With a hand, the bids that it pays exactly are marked."""
    if not offered:
        return []
    exact = exact_amounts(hand.cards) if hand else ()
    bids = offered[0] if exact else ()
    marked = tuple([move for move in bids if isinstance(move, Bid) and move.amount in exact])
    rows = scene.move_buttons(_faces(scene.words, offered, marked))
    rows[-1][:0] = taking_back(scene, hand)
    return [row for row in rows if row]


@short_lived(1024)
def _faces(words: Words, offered: Offer, marked: tuple[Bid, ...]) -> Sequence[Sequence[MoveFace]]:
    return [[_face(words, move, move in marked) for move in row] for row in offered]


def _face(words: Words, move: Move, is_marked: bool) -> MoveFace:
    if isinstance(move, Bid):
        return MoveFace.of(words, words.number(move.amount), move, "success" if is_marked else None)
    if isinstance(move, Limit):
        # Translators: a button that has the bot bid up to this amount; keep it very short.
        label = f"{SECRET} " + words.say("max {amount}", amount=move.amount)
        return MoveFace.of(words, label, move)
    return MoveFace.of(words, words.say("Pass"), move, "danger")


def taking_back(scene: Scene, hand: Hand | None) -> list[Button]:
    """The board cannot know who has given a limit, so there it always stands."""
    words = scene.words
    if hand and hand.order is None:
        return [stop_paying(scene)] if hand.always_pays else []
    has_passed = hand and hand.order == PASS_AHEAD
    # Translators: the first takes back a pass that was given ahead of one's turn.
    label = words.say("Bid after all") if has_passed else words.say("Drop my limit")
    return [scene.move_button(f"{UNDO} {label}", Withdraw(only_order=True))]


def paying_on_the_board(scene: Scene) -> Rows:
    """None of them names a card, nor shows how many ways there are."""
    words, key = scene.words, scene.move_button
    return [
        [key("💰 " + words.say("Pay the suggested way"), PaySuggested(), "success")],
        [
            key("🔀 " + words.say("Other cards"), NextWay()),
            key("💳 " + words.say("Pay those"), PayShown()),
        ],
        [always_pay(scene)],
    ]


def always_pay(scene: Scene) -> Button:
    return scene.move_button(scene.words.say("Always pay the suggested way"), AlwaysPay(True))


def stop_paying(scene: Scene) -> Button:
    # Translators: takes back "Always pay the suggested way".
    label = f"{UNDO} " + scene.words.say("No auto-pay")
    return scene.voice.button(label, Prefer(scene.table.id, AlwaysPay(False)))


def for_the_menu(scene: Scene) -> list[Button]:
    """A hand has this itself. A group's menu cannot know who needs it, once anyone has paid."""
    has_sold = any(sale.paid for sale in scene.table.play.sales)
    return [stop_paying(scene)] if scene.voice.in_group and has_sold else []
