"""What one player of High Society alone is shown."""

from msgspec.structs import replace

from tgbot.games.society.model import (
    PASS_AHEAD,
    AlwaysPay,
    Bid,
    Hand,
    Limit,
    Move,
    Pay,
    View,
    Withdraw,
)
from tgbot.games.society.payments import exact_amounts, without
from tgbot.i18n.words import Words, later
from tgbot.reception.intents import Browse, SendHand
from tgbot.screens.games.society import keys
from tgbot.screens.games.society.parts import end_is_near, luxury_line, sum_of, warning
from tgbot.screens.scene import Scene
from tgbot.screens.screen import GAP, Lines, Panel, bold, in_rows

_NO_MONEY = later("You have no money left, so you watch the rest of the game.")
_BIDDING_OVER = later("The bidding on this lot is over.")
_HIGHEST = later("Your bid is the highest. Wait for the others.")
_PASSED = later("You have passed on this lot. You can bid again on the next.")
NOT_NOW = (_NO_MONEY, _BIDDING_OVER, _HIGHEST, _PASSED)
_WAYS_ON_A_LEAF = 4


def hand(scene: Scene, hand: Hand, leaf: int) -> Panel:
    """Under the board it plays. By itself it is rewritten only when its cards change."""
    words, view = scene.words, scene.table.play
    if scene.table.ending:
        return Panel([_money(words, hand)])
    if not any(hand.cards):
        return Panel([words.say(_NO_MONEY)])
    if hand.ways:
        return _paying(scene, hand, leaf)
    exact = exact_amounts(hand.cards)
    lines: Lines = [
        _money(words, hand),
        words.say("You can pay exactly: {amounts}", amounts=_spans(words, exact)),
    ]
    if scene.with_hand:
        buttons = keys.bidding(scene, view, exact) if may_still_bid(view, scene.reader or 0) else []
        switch = [[keys.always_pay(scene, True)]] if hand.always_pays else []
        return Panel([*lines, order(words, hand)], [*switch, *buttons])
    lines += [warning(words) if end_is_near(view) else None, ""]
    if view.number > 1:
        follow = scene.voice.button("🎮 " + words.say("Play here"), SendHand(scene.table.id))
        return Panel(lines, [[follow]])
    # Nothing here goes out of date if its owner plays elsewhere.
    first = words.say("The first lot:")
    offer = words.say("Play on the group's board, or tap here and the bidding follows you.")
    buttons = keys.bidding(scene, replace(view, highest=None), exact)
    return Panel([*lines, first, luxury_line(words, view.luxury), offer], buttons)


def _paying(scene: Scene, hand: Hand, leaf: int) -> Panel:
    words = scene.words
    asked = words.pointed(bold(words.say("Choose how to pay {price}", price=hand.price)))
    lines: Lines = [_money(words, hand), "", asked]
    if sum(hand.ways[0]) > hand.price:
        lines.append(words.say("Your cards cannot make it exactly, and no change is given."))
    leaves = in_rows(hand.ways, _WAYS_ON_A_LEAF)
    leaf %= len(leaves)
    buttons = [
        [
            scene.move_button(
                sum_of(words, way), Pay(way), "success" if way == hand.ways[0] else None
            )
        ]
        for way in leaves[leaf]
    ]
    if len(leaves) > 1:
        more = Browse(scene.table.id, (leaf + 1) % len(leaves))
        buttons.append([scene.voice.button(words.say("More ways"), more)])
    return Panel(lines, [*buttons, [keys.always_pay(scene)]])


def _spans(words: Words, amounts: list[int]) -> str:
    """1, 3–7, 9."""
    spans: list[list[int]] = []
    for amount in amounts:
        if spans and spans[-1][1] == amount - 1:
            spans[-1][1] = amount
        else:
            spans.append([amount, amount])
    return words.series(
        # Translators: every amount from one number to another.
        words.say("{low}–{high}", low=low, high=high) if low < high else words.number(low)
        for low, high in spans
    )


def glance(words: Words, hand: Hand) -> str:
    if not any(hand.cards):
        return words.say(_NO_MONEY)
    if hand.ways:
        way = words.say("The suggested way: {cards}", cards=sum_of(words, hand.ways[0]))
        return f"{_money(words, hand)}\n{way}"
    return "\n".join(filter(None, (_money(words, hand), order(words, hand))))


def order(words: Words, hand: Hand) -> str | None:
    if hand.order is None:
        return None
    if hand.order == PASS_AHEAD:
        return "🤫 " + words.say("I will pass for you when your turn comes.")
    return "🤫 " + words.say("I bid for you on this lot, up to {limit}.", limit=hand.order)


def _money(words: Words, hand: Hand) -> str:
    total = "💰 " + words.say("Your money: {total}", total=bold(words.number(sum(hand.cards))))
    return f"💵 {bold(words.row(*hand.cards, between=GAP))}\n{total}" if any(hand.cards) else total


def may_still_bid(view: View, seat: int) -> bool:
    return why_not_now(view, seat) in (None, _HIGHEST)


def why_not_now(view: View, seat: int) -> str | None:
    if view.players[seat].broke:
        return _NO_MONEY
    if view.paying:
        return _BIDDING_OVER
    if view.highest and view.highest.seat == seat:
        return _HIGHEST
    if any(call.seat == seat and call.amount is None for call in view.calls):
        return _PASSED
    return None


def acknowledge(words: Words, move: Move, before: Hand, after: Hand) -> tuple[str, bool]:
    if paid := without(before.cards, after.cards):
        # Whoever pays from the board has not yet seen which cards go.
        return words.say("You pay {cards}", cards=sum_of(words, paid)), not isinstance(move, Pay)
    if before.always_pays != after.always_pays or isinstance(move, AlwaysPay):
        if after.always_pays:
            return words.say("For the rest of this game I pay the suggested way for you."), False
        return words.say("You choose how to pay again."), False
    if isinstance(move, Withdraw):
        return words.say("Your order is withdrawn."), False
    if isinstance(move, Bid):
        return words.say("You bid {amount}", amount=move.amount), False
    if after.ways:
        return words.say("The lot is yours for {price}.", price=after.price), False
    if isinstance(move, Limit) and after.order is None:
        return words.say("Your limit was not enough, so you pass."), False
    return order(words, after) or words.say("You pass"), False
