"""What one player of High Society alone is shown."""

from collections.abc import Iterable

from tgbot.games.society.model import (
    PASS_AHEAD,
    AlwaysPay,
    Bid,
    Cards,
    Hand,
    Limit,
    Move,
    NextWay,
    Pay,
    View,
    Withdraw,
)
from tgbot.games.society.payments import exact_amounts, ways_to_pay, without
from tgbot.i18n.words import Words, later
from tgbot.reception.intents import Browse, SendHand
from tgbot.screens.games.society import keys
from tgbot.screens.games.society.auction import limits_explained
from tgbot.screens.games.society.parts import sum_of
from tgbot.screens.scene import Scene
from tgbot.screens.screen import GAP, Button, Lines, Panel, bold, in_rows, plain

_NO_MONEY = later("You have no money left, so you watch the rest of the game.")
_BIDDING_OVER = later("The bidding on this lot is over.")
_HIGHEST = later("Your bid is the highest. Wait for the others.")
_PASSED = later("You have passed on this lot. You can bid again on the next.")
NOT_NOW = (_NO_MONEY, _BIDDING_OVER, _HIGHEST, _PASSED)
# Half a row holds so many letters.
_SHORT_WAY = 14
_COSTS_TOLD = 2


def hand(scene: Scene, hand: Hand, leaf: int) -> Panel:
    """Under the board it plays. By itself it is rewritten only when its cards change."""
    words, view, seat = scene.words, scene.table.play, scene.reader or 0
    if scene.table.ending:
        return Panel([_money(words, hand)])
    if not any(hand.cards):
        return Panel([words.say(_NO_MONEY)])
    if hand.ways:
        return _paying(scene, hand, leaf)
    stop_paying = [keys.stop_paying(scene)] if hand.always_pays else []
    if not scene.with_hand:
        exact = _spans(words, exact_amounts(hand.cards))
        lines: Lines = [
            _money(words, hand),
            words.say("You can pay exactly: {amounts}", amounts=exact),
            "",
            words.say("Bid on the shared board, or press 🎮 to play here."),
        ]
        follow = scene.voice.button("🎮 " + words.say("Play here"), SendHand(scene.table.id))
        return Panel(lines, [[follow], stop_paying])
    if not may_still_bid(view, seat):
        return Panel([_money(words, hand)], [stop_paying])
    rows = keys.moves_offered(scene, view, hand)
    offered = [move for row in rows for move in row]
    costs = _costs(words, hand, [move.amount for move in offered if isinstance(move, Bid)])
    has_limits = any(isinstance(move, Limit) for move in offered)
    secret = order(words, hand) or (limits_explained(words) if has_limits else None)
    return Panel([_money(words, hand), *costs, secret], keys.bidding(scene, rows, hand))


def _paying(scene: Scene, hand: Hand, leaf: int) -> Panel:
    words, scripted = scene.words, scene.table.scripted
    asked = words.pointed(bold(words.say("Choose how to pay {price}", price=hand.price)))
    lines: Lines = [_money(words, hand), "", asked]
    if sum(hand.ways[0]) > hand.price:
        lines.append(words.say("Your cards cannot make it exactly, and no change is given."))
    if scripted:
        return Panel(lines, [[_way(scene, hand, move.cards) for move in scripted]])
    width = 2 if all(len(plain(sum_of(words, way))) <= _SHORT_WAY for way in hand.ways) else 1
    # Two rows hold the ways, and with more than fit, a button that leads on.
    leaves = in_rows(hand.ways, 2 * width - (len(hand.ways) > 2 * width))
    leaf %= len(leaves)
    buttons = [_way(scene, hand, way) for way in leaves[leaf]]
    if len(leaves) > 1:
        more = Browse(scene.table.id, (leaf + 1) % len(leaves))
        buttons.append(scene.voice.button("🔀 " + words.say("Other cards"), more))
    return Panel(lines, [*in_rows(buttons, width), [keys.always_pay(scene)]])


def _way(scene: Scene, hand: Hand, way: Cards) -> Button:
    if way == hand.ways[0]:
        return scene.move_button("💰 " + sum_of(scene.words, way), Pay(way), "success")
    return scene.move_button(sum_of(scene.words, way), Pay(way))


def _cost(hand: Hand, bid: int) -> int:
    return sum(ways_to_pay(hand.cards, bid)[0])


def _costs(words: Words, hand: Hand, bids: Iterable[int]) -> list[str]:
    """Of the lowest bids that the hand could pay only with more."""
    by_cost: dict[int, list[int]] = {}
    for bid in bids:
        if bid <= sum(hand.cards) and (cost := _cost(hand, bid)) > bid:
            by_cost.setdefault(cost, []).append(bid)
    return [
        "❗ " + words.say("A bid of {bids} costs you {cost}", bids=_spans(words, some), cost=cost)
        for cost, some in by_cost.items()
    ][:_COSTS_TOLD]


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
        suggested = words.say("💰 pays: {cards}", cards=sum_of(words, hand.ways[0]))
        return "\n".join(filter(None, (_money(words, hand), suggested, _way_shown(words, hand))))
    return "\n".join(filter(None, (_money(words, hand), order(words, hand))))


def peek(words: Words, view: View, seat: int) -> str:
    """With what their standing bid, or else those on the board, would really cost."""
    hand, top = view.hand, view.highest
    assert hand is not None
    if hand.ways or not may_still_bid(view, seat):
        return glance(words, hand)
    bids = [view.price] if top and top.seat == seat else keys.offered_bids(view.price)
    return "\n".join([glance(words, hand), *_costs(words, hand, bids)])


def _way_shown(words: Words, hand: Hand) -> str | None:
    if hand.way_shown is None:
        return None
    return words.say(
        "💳 pays: {cards} (way {number} of {total})",
        cards=sum_of(words, hand.ways[hand.way_shown]),
        number=hand.way_shown + 1,
        total=len(hand.ways),
    )


def order(words: Words, hand: Hand) -> str | None:
    if hand.order is None:
        return None
    if hand.order == PASS_AHEAD:
        return f"{keys.SECRET} " + words.say(
            "I will pass for you when your turn comes. The ↩️ button takes that back too."
        )
    return f"{keys.SECRET} " + words.say(
        "I bid for you on this lot, up to {limit}.", limit=hand.order
    )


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
    if before.cards != after.cards:
        paid = without(before.cards, after.cards)
        # Whoever pays from the board has not yet seen which cards go.
        return words.say("You pay {cards}", cards=sum_of(words, paid)), not isinstance(move, Pay)
    if before.always_pays != after.always_pays or isinstance(move, AlwaysPay):
        if after.always_pays:
            return words.say("For the rest of this game I pay the suggested way for you."), False
        return words.say("From now on you choose how to pay."), False
    if isinstance(move, Withdraw):
        if before.order == PASS_AHEAD:
            return words.say("I will not pass for you. You decide when your turn comes."), False
        return words.say("Your limit is dropped. You bid for yourself."), False
    if isinstance(move, NextWay):
        return glance(words, after), True
    if isinstance(move, Bid) and (cost := _cost(before, move.amount)) > move.amount:
        overpaid = later("You bid {amount}. If you win, it costs you {cost}: no change is given.")
        return words.say(overpaid, amount=move.amount, cost=cost), True
    if isinstance(move, Bid):
        return words.say("You bid {amount}", amount=move.amount), False
    if after.ways:
        return words.say("The lot is yours for {price}.", price=after.price), False
    if isinstance(move, Limit) and after.order is None:
        return words.say("Your limit was not enough, so you pass."), False
    if isinstance(move, Limit) and after.order == PASS_AHEAD:
        overtaken = words.say("The bidding has reached your limit already.")
        return f"{overtaken} {order(words, after)}", True
    return order(words, after) or words.say("You pass"), False
