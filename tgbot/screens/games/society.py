"""High Society's screens."""

import re
from collections.abc import Mapping
from enum import StrEnum
from functools import cache, lru_cache
from itertools import accumulate

from tgbot.games.interface import Result
from tgbot.games.society.model import (
    EQUAL_HANDS,
    LUXURY_POINTS,
    SHORT_GAME,
    Bid,
    Call,
    Cards,
    Hand,
    Move,
    Pass,
    Pay,
    PaySuggested,
    Player,
    Sale,
    SocietyFault,
    View,
)
from tgbot.games.society.payments import exact_amounts, without
from tgbot.games.society.views import poorest
from tgbot.i18n.loose_reading import (
    hints_at_number,
    hints_at_pass,
    is_plain_pass,
    read_amount,
    tidied,
)
from tgbot.i18n.reading import LONGEST_TYPED, Unreadable, read_number
from tgbot.i18n.words import Words, later
from tgbot.screens.chart import Bars, Chart
from tgbot.screens.games.extras import Extras
from tgbot.screens.intents import Browse
from tgbot.screens.scene import Scene
from tgbot.screens.screen import GAP, Lines, Panel, Rows, Voice, aside, bold, duration, in_rows

SIGN = "🎩"
TITLE = later("High Society")
PITCH = later("Bid for luxuries, but do not end up the poorest.")
COMMAND = "bid"
HOUSE_RULES: Mapping[str, tuple[str, str]] = {
    EQUAL_HANDS: (later("Equal hands"), later("everyone gets the same money cards")),
    SHORT_GAME: (later("Short game"), later("only 8 luxuries are auctioned")),
}
EXPLANATIONS: Mapping[StrEnum, str] = {
    SocietyFault.BID_TOO_LOW: later("That is too low. Bid at least {first}, or pass."),
    SocietyFault.BEYOND_MONEY: later("That is more than you have. Your money: {first}."),
    SocietyFault.MUST_PAY: later("The bidding is over. Now choose how to pay."),
    SocietyFault.NOTHING_TO_PAY: later("There is nothing to pay yet."),
    SocietyFault.WRONG_PAYMENT: later("You cannot pay with those cards."),
}
NEUTRAL_REFUSAL: str | None = None

_LUXURIES = (
    ("🎩", later("Top hat")),
    ("🏺", later("Antique vase")),
    ("⌚", later("Gold watch")),
    ("🦚", later("Peacock")),
    ("🎻", later("Old violin")),
    ("🧶", later("Silk carpet")),
    ("🎹", later("Grand piano")),
    ("🖼️", later("Painting")),
    ("🐎", later("Thoroughbred")),
    ("💎", later("Diamond")),
    ("🏎️", later("Sports car")),
    ("🚁", later("Helicopter")),
    ("🛥️", later("Yacht")),
    ("🛩️", later("Private jet")),
    ("🏰", later("Palace")),
    ("🏝️", later("Private island")),
)
_OUT = (
    later("{names} has the least money, and is out."),
    later("{names} have the least money, and are out."),
)
_NO_MONEY = later("You have no money left, so you watch the rest of the game.")
_BIDDING_OVER = later("The bidding on this lot is over.")
_HIGHEST = later("Your bid is the highest. Wait for the others.")
_PASSED = later("You have passed on this lot. You can bid again on the next.")
NOT_NOW = (_NO_MONEY, _BIDDING_OVER, _HIGHEST, _PASSED)
_NEXT_BIDS = 5
_JUMPS = 4
_JUMP = 5
_WAYS_ON_A_LEAF = 4


def rules(voice: Voice) -> Lines:
    words = voice.words
    return [
        words.say(
            "Everyone holds 11 secret money cards. Luxuries worth 1 to 10 points are auctioned "
            "one by one."
        ),
        "",
        words.say(
            "Starting with the banker, bid higher or pass. When all the others have passed, the "
            "last bidder buys."
        ),
        "",
        words.say(
            "Pay with cards that add up exactly: {example}. If you cannot, you overpay and get "
            "no change.",
            example=words.row(8, "=", 5, "+", 3, between="\u00a0"),
        ),
        "",
        words.say(
            "<b>At the end, whoever has the least money is out.</b> Of the rest, the most points "
            "wins; on equal points, the most money."
        ),
        "",
        words.say("You can also type any bid:"),
        voice.command(COMMAND, 12),
    ]


def board(scene: Scene, view: View) -> Panel:
    words = scene.words
    assert view.luxury is not None
    assert view.turn is not None
    lines: Lines = [
        _luxury(words, view.luxury),
        words.say("Lot {number} of {total}", number=view.number, total=view.lot_count),
        "",
        *(
            scene.name(seat) + _holdings(words, player, seat == view.banker)
            for seat, player in enumerate(view.players)
        ),
        aside(words, words.say("⭐ points · 💵 money cards · 🏦 banker")),
        "",
        *(_call(scene, call, call == view.highest) for call in view.calls),
    ]
    if not view.paying:
        prompt = scene.prompt(view.turn, later("{name}, bid or pass?"))
        return Panel([*lines, prompt], _bid_buttons(scene, view.price))
    if scene.with_hand:
        # In solo play the hand below asks for the payment.
        return Panel(lines)
    prompt = scene.prompt(view.turn, later("{name}, it is yours! Pay {price}."), price=view.price)
    pay = scene.move_button("💰 " + words.say("Pay the suggested way"), PaySuggested(), "success")
    return Panel([*lines, prompt, *_time_to_pay(scene)], [[pay]])


def _time_to_pay(scene: Scene) -> Lines:
    words, seconds = scene.words, scene.table.turn_seconds
    left = words.say("Time to choose: {time}", time=duration(words, seconds))
    return ["⏱ " + left] if seconds else []


@cache
def _luxury(words: Words, luxury: int) -> str:
    sign, name = _LUXURIES[luxury]
    points = words.count("{n} point", "{n} points", LUXURY_POINTS[luxury])
    return words.divided(f"{sign} {bold(words.say(name))}", points)


@lru_cache(maxsize=4096)
def _holdings(words: Words, player: Player, is_banker: bool) -> str:
    money = words.say("no money") if player.broke else f"💵 {words.number(player.card_count)}"
    owned = "".join(_LUXURIES[luxury][0] for luxury in player.luxuries)
    banker = " 🏦" if is_banker else ""
    return f"{banker}: ⭐ {words.number(player.points)}{GAP}{money}{GAP}{owned}".rstrip()


def _call(scene: Scene, call: Call, is_highest: bool) -> str:
    """All that a seat has said, since quick moves share one edit of the board."""
    words = scene.words
    if call.amount is None:
        last = words.say("time is up") if call.timed_out else words.say("pass")
    else:
        last = bold(words.number(call.amount)) if is_highest else words.number(call.amount)
    said = words.series([*map(words.number, call.earlier), last])
    return f"{'🔨' if is_highest else '▫️'} {scene.name(call.seat)}: {said}"


def _bid_buttons(scene: Scene, price: int) -> Rows:
    last = price + _NEXT_BIDS
    first_jump = (last + 1) // _JUMP * _JUMP + _JUMP
    rows = (range(price + 1, last + 1), range(first_jump, first_jump + _JUMPS * _JUMP, _JUMP))
    return [
        *([scene.move_button(scene.words.number(bid), Bid(bid)) for bid in row] for row in rows),
        [scene.move_button(scene.words.say("Pass"), Pass(), "danger")],
    ]


def hand(scene: Scene, hand: Hand, leaf: int) -> Panel:
    words = scene.words
    if scene.table.ending:
        return Panel([_money(words, hand)])
    lines: Lines = [glance(words, hand)]
    if not hand.ways:
        if amounts := exact_amounts(hand.cards):
            lines += [words.say("Without overpaying, you can pay:"), _spans(words, amounts)]
        return Panel(lines)
    lines += ["", words.pointed(bold(words.say("Choose how to pay {price}", price=hand.price)))]
    if sum(hand.ways[0]) > hand.price:
        lines.append(words.say("Your cards cannot make it exactly, and no change is given."))
    lines += _time_to_pay(scene)
    leaves = in_rows(hand.ways, _WAYS_ON_A_LEAF)
    leaf %= len(leaves)
    buttons = [
        [scene.move_button(_sum(words, way), Pay(way), "success" if way == hand.ways[0] else None)]
        for way in leaves[leaf]
    ]
    if len(leaves) > 1:
        more = Browse(scene.table.id, (leaf + 1) % len(leaves))
        buttons.append([scene.voice.button(words.say("More ways"), more)])
    return Panel(lines, buttons)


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


def _sum(words: Words, cards: Cards) -> str:
    return words.row(*cards, between="+" if len(cards) > 5 else " + ")


def glance(words: Words, hand: Hand) -> str:
    if not any(hand.cards):
        return words.say(_NO_MONEY)
    return _money(words, hand)


def _money(words: Words, hand: Hand) -> str:
    total = "💰 " + words.say("Your money: {total}", total=bold(words.number(sum(hand.cards))))
    return f"💵 {bold(words.row(*hand.cards, between=GAP))}\n{total}" if any(hand.cards) else total


def _why_not_now(view: View, seat: int) -> str | None:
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
        return words.say("You pay {cards}", cards=_sum(words, paid)), False
    if isinstance(move, Bid):
        return words.say("You bid {amount}", amount=move.amount), False
    return words.say("You pass"), False


def read(text: str, hand: Hand) -> Move | Unreadable:
    if is_plain_pass(text):
        return Pass()
    return _read_payment(text) if hand.ways or "+" in text.strip(" +") else _read_bid(text)


def _read_bid(text: str) -> Move | Unreadable:
    amount = read_amount(text)
    return amount if isinstance(amount, Unreadable) else Bid(amount)


def _read_payment(text: str) -> Move | Unreadable:
    if len(text) > LONGEST_TYPED:
        return Unreadable.TOO_LONG
    cards = []
    for part in re.split(r"[\s+,،]+", tidied(text).partition("=")[0].strip()):
        if isinstance(card := read_number(part), Unreadable):
            return card
        cards.append(card)
    return Pay(tuple(sorted(cards, reverse=True)))


def _read_command(name: str, text: str, hand: Hand) -> Move | Unreadable:
    if name == "pay":
        return _read_payment(text)
    return Pass() if name == "pass" or is_plain_pass(text) else _read_bid(text)


def summary(scene: Scene, view: View, event: Sale) -> Lines:
    words, sale = scene.words, event
    if sale.buyer is None:
        return [_luxury(words, sale.luxury), words.say("Nobody bids, so the lot is withdrawn.")]
    if sum(sale.paid) > sale.price:
        paid = words.say("Paid with {cards}, no change given", cards=_sum(words, sale.paid))
    else:
        paid = words.say("Paid with {cards}", cards=_sum(words, sale.paid))
    bought = words.say(
        "{name} buys for {price}", name=bold(scene.name(sale.buyer)), price=sale.price
    )
    return [_luxury(words, sale.luxury), "🔨 " + bought, "💵 " + paid]


def result(scene: Scene, view: View, result: Result) -> Lines:
    words, out = scene.words, poorest(view.players)
    lines: Lines = []
    for seat in sorted(range(len(view.players)), key=result.places.__getitem__):
        player = view.players[seat]
        sign = "🏆" if seat in result.winners else "❌" if seat in out else "▫️"
        points, money = words.number(player.points), words.number(player.money or 0)
        lines.append(f"{sign} {scene.name(seat)}: ⭐ {bold(points)}{GAP}💰 {money}")
    lines += [aside(words, words.say("⭐ points · 💰 money left")), ""]
    if len(view.sales) < view.lot_count:
        lines.append(words.say("Nobody has money left, so the other lots are withdrawn."))
    if not result.winners:
        return [*lines, bold(words.say("All are equally poor, so nobody wins."))]
    lines.append(words.say(_OUT[len(out) > 1], names=scene.listing(out)))
    return [*lines, "🎉 " + bold(_verdict(scene, view, result, out))]


def _verdict(scene: Scene, view: View, result: Result, out: tuple[int, ...]) -> str:
    words, names = scene.words, scene.listing(result.winners)
    if len(result.winners) > 1:
        return words.say("Equal in points and in money, {names} share the win!", names=names)
    best = view.players[result.winners[0]].points
    level = [seat for seat, player in enumerate(view.players) if player.points == best]
    if len(set(level) - set(out)) > 1:
        return words.say("The points are equal, so {name} wins with more money!", name=names)
    return words.say("{name} wins with the most points of the rest!", name=names)


def chart(words: Words, view: View) -> Chart:
    out = poorest(view.players)
    points = [
        list(accumulate(LUXURY_POINTS[luxury] for luxury in player.luxuries))
        for player in view.players
    ]
    money = [[player.money or 0] for player in view.players]
    return Chart(
        words.say("The poorest is out; of the rest, the most points wins"),
        [Bars(words.say("Points"), points), Bars(words.say("Money left"), money, out)],
        out,
    )


EXTRAS = Extras(
    menu=later("Play High Society"),
    commands={
        COMMAND: later("Bid an amount"),
        "pass": later("Pass in this auction"),
        "pay": later("Pay with the cards that you name"),
    },
    is_attempt=lambda text: hints_at_number(text) or hints_at_pass(text),
    why_not_now=_why_not_now,
    secret_answers=True,
    read_command=_read_command,
)
