"""High Society's board."""

from collections.abc import Collection, Sequence
from functools import cache

from tgbot.caches import short_lived
from tgbot.games.society.model import (
    LUXURY_POINTS,
    SHORT_GAME,
    SHORT_GAME_LOTS,
    Call,
    Player,
    Sale,
    View,
)
from tgbot.i18n.words import Words, later
from tgbot.screens.games.society import keys
from tgbot.screens.games.society.parts import (
    end_is_near,
    lot_lines,
    name_of,
    sign_of,
    sum_of,
    warning,
)
from tgbot.screens.scene import Scene
from tgbot.screens.screen import GAP, Lines, Panel, aside, bold
from tgbot.tables.homes import is_guided
from tgbot.tables.ids import TableId

# Each seat's, as markup.
_Names = tuple[str, ...]


def board(scene: Scene, view: View) -> Panel:
    words, names = scene.words, scene.marked_names
    assert view.turn is not None
    calls, spent = {call.seat: call for call in view.calls}, [0] * len(view.players)
    for sale in view.sales:
        if sale.buyer is not None:
            spent[sale.buyer] += sum(sale.paid)
    lines: Lines = [
        warning(words) if end_is_near(view) and not is_guided(scene.table.home) else None,
        aside(words, words.say("⭐ points · 💸 spent · 🏦 bids first")),
        *[
            names[at] + _standing(words, player, spent[at], at == view.banker, calls.get(at))
            for at, player in enumerate(view.players)
        ],
        *lot_lines(words, view),
        _highest(scene, view),
    ]
    if not view.paying:
        prompt = scene.prompt(view.turn, later("{name}, bid or pass?"))
        key = None if scene.with_hand else limits_explained(words)
        return Panel(
            [*lines, prompt, key], keys.bidding(scene, keys.moves_offered(scene, view, None))
        )
    if scene.with_hand and scene.awaits_reader:
        # The hand below asks for the payment.
        return Panel(lines)
    prompt = scene.prompt(view.turn, later("{name}, it is yours! Pay {price}."), price=view.price)
    key = aside(words, words.say("To choose the cards yourself, press 🔀 to see some, then 💳."))
    return Panel([*lines, prompt, key], keys.paying_on_the_board(scene))


@cache
def limits_explained(words: Words) -> str:
    # Translators: explains the buttons "max {amount}". Keep it to about 30 letters.
    return f"{keys.SECRET} " + aside(words, words.say("max: I bid for you, in secret"))


def _standing(words: Words, player: Player, spent: int, is_banker: bool, call: Call | None) -> str:
    # A Persian zero is only a dot, and would be lost against a sign.
    gap = "\u00a0" * words.language.right_to_left
    if player.broke:
        said = words.say("no money")
    elif call is None:
        said = "🏦" if is_banker else ""
    elif call.amount is None:
        said = "⏰" * call.timed_out + words.say("pass")
    else:
        said = f"🔨{gap}{words.number(call.amount)}"
    points, paid = words.number(player.points), words.number(spent)
    between = GAP if gap else " "
    return between.join(("", f"⭐{gap}{points}", f"💸{gap}{paid}", said)).rstrip()


def _highest(scene: Scene, view: View) -> str:
    words = scene.words
    if view.highest is None:
        return "🔨 " + words.say("No bids yet")
    amount, name = bold(words.number(view.price)), scene.name(view.highest.seat)
    return "🔨 " + words.say("Highest bid: {amount}, {name}", amount=amount, name=name)


def summary(scene: Scene, view: View, event: Sale) -> Lines:
    return _summary(scene.words, scene.marked_names, event, bids_for(view, event))


def _summary(words: Words, names: _Names, sale: Sale, bids: tuple[int, ...]) -> Lines:
    """Three lines, which is what a folded block shows."""
    lot = f"{sign_of(sale.luxury)} {name_of(words, sale.luxury)}"
    if sale.buyer is None:
        return [lot, words.say("Nobody bids, so the lot is withdrawn.")]
    if sum(sale.paid) > sale.price:
        paid = words.say("Paid with {cards}, no change given", cards=sum_of(words, sale.paid))
    else:
        paid = words.say("Paid with {cards}", cards=sum_of(words, sale.paid))
    bought = words.say("{name} buys for {price}", name=names[sale.buyer], price=sale.price)
    return [f"{lot}: {bought}", _outbid(words, names, sale, bids), "💵 " + paid]


def bids_for(view: View, sale: Sale) -> tuple[int, ...]:
    """How far each seat went. A game from format 1 has not kept that of early lots."""
    lots_ago = len(view.sales) - sale.number
    return view.reached[-1 - lots_ago] if 0 <= lots_ago < len(view.reached) else ()


def _outbid(words: Words, names: _Names, sale: Sale, bids: tuple[int, ...]) -> str | None:
    if not bids:
        return None
    rivals = [seat for seat, bid in enumerate(bids) if bid and seat != sale.buyer]
    if not rivals:
        return "🔨 " + words.say("Nobody else bids")
    rivals.sort(key=bids.__getitem__, reverse=True)
    return "🔨 " + words.series(f"{names[at]}: {words.number(bids[at])}" for at in rivals)


def recap(scene: Scene, view: View) -> Lines:
    """The last sale. Folded away under it are the earlier ones, and how many cards each holds."""
    if not view.sales:
        return []
    counts = tuple([player.card_count for player in view.players])
    facts = scene.marked_names, view.sales, bids_for(view, view.sales[-1]), counts
    # It stays the same for a whole lot.
    kept = _kept_recap(scene.words, scene.table.id)
    if kept.facts != facts:
        kept.facts, kept.lines = facts, _recap(scene.words, *facts)
    return [*kept.lines]


class _KeptRecap:
    """Only a table's latest. A cache by the facts would fill with lots that are over."""

    facts: object = None
    lines: Sequence[str | None] = ()


@short_lived(16384)
def _kept_recap(words: Words, table: TableId) -> _KeptRecap:
    return _KeptRecap()


def _recap(
    words: Words,
    names: _Names,
    sales: tuple[Sale, ...],
    bids: tuple[int, ...],
    counts: tuple[int, ...],
) -> Lines:
    earlier = [_in_short(words, sale, _buyer(names, sale)) for sale in sales[-2::-1]]
    held = words.series(f"{names[at]}: {words.number(count)}" for at, count in enumerate(counts))
    cards = "🃏 " + words.say("Cards in hand: {counts}", counts=held)
    return [*_summary(words, names, sales[-1], bids), *earlier, cards]


def in_short(scene: Scene, sale: Sale) -> str:
    return _in_short(scene.words, sale, _buyer(scene.marked_names, sale))


def _buyer(names: _Names, sale: Sale) -> str | None:
    return None if sale.buyer is None else names[sale.buyer]


@short_lived(16384)
def _in_short(words: Words, sale: Sale, buyer: str | None) -> str:
    lot = f"{sign_of(sale.luxury)} ⭐{words.number(LUXURY_POINTS[sale.luxury])}"
    if buyer is None:
        return words.divided(lot, words.say("withdrawn"))
    return words.divided(
        lot, f"{buyer}: {words.number(sale.price)}", "💵 " + sum_of(words, sale.paid)
    )


def how_far(words: Words, page: int, rules: Collection[str]) -> str:
    total = SHORT_GAME_LOTS if SHORT_GAME in rules else len(LUXURY_POINTS)
    return words.say("Lot {number} of {total}", number=page, total=total)
