"""High Society on the live page."""

from collections.abc import Iterable

from tgbot.caches import short_lived
from tgbot.games.society.model import (
    LUXURY_POINTS,
    PASS_AHEAD,
    Bid,
    Call,
    Cards,
    Hand,
    Limit,
    Pass,
    Pay,
    Sale,
    View,
)
from tgbot.games.society.payments import exact_amounts, ways_to_pay
from tgbot.games.society.views import poorest
from tgbot.i18n.words import Words, later
from tgbot.screens.felt import Bidding, Bill, Card, Felt, Figure, Holding, Lot, Spot, numbered
from tgbot.screens.games.society import auction, holding, keys, parts
from tgbot.screens.scene import Scene
from tgbot.screens.screen import bold

_PAY_EXACTLY = later("That is too much. Your cards can make the price exactly.")
_PAY_ONE_CARD = later("Pay with one card that is higher than the price.")
_PAY_NO_SPARE = later("That is too much. One of these cards is not needed.")


def felt(scene: Scene, view: View, hand: Hand | None) -> Felt:
    if view.luxury is None:
        return at_the_end(scene, view, opened=range(len(view.players)), out=poorest(view.players))
    laid = at_lot(scene, view, view.number, view.luxury, view.calls)
    if hand is not None:
        _add_hand(scene, view, hand, laid)
    return laid


def after_sales(scene: Scene, view: View, sold: int) -> Felt:
    """The seats as they stood when so many lots had been settled."""
    words, sales = scene.words, view.sales[:sold]
    return Felt(
        [_spot(words, view, seat, sold) for seat in range(len(view.players))],
        earlier=[auction.in_short(scene, sale) for sale in sales],
        latest=sale_in_words(scene, sales[-1]) if sales else "",
        legend=words.say("⭐ points · 💸 spent · 🃏 cards · 🏦 bids first"),
    )


def at_lot(scene: Scene, view: View, number: int, luxury: int, calls: Iterable[Call]) -> Felt:
    words, laid, calls = scene.words, after_sales(scene, view, number - 1), [*calls]
    price = max((call.amount or max(call.earlier, default=0) for call in calls), default=0)
    points = Figure("⭐", words.number(LUXURY_POINTS[luxury]), words.say("Points"))
    laid.lot = Lot(parts.sign_of(luxury), parts.name_of(words, luxury), points)
    laid.caption = words.say("Lot {number} of {total}", number=number, total=view.lot_count)
    laid.status = "🔨 " + bold(words.number(price)) if price else words.say("No bids yet")
    for call in calls:
        spot = laid.spots[call.seat]
        if call.amount is None:
            spot.said, spot.tone = "⏰ " * call.timed_out + words.say("pass"), "out"
        else:
            spot.said = words.number(call.amount)
            spot.tone = "leads" if call.amount == price else ""
    return laid


def at_the_end(scene: Scene, view: View, opened: Iterable[int], out: Iterable[int] = ()) -> Felt:
    words, laid = scene.words, after_sales(scene, view, len(view.sales))
    for spot in laid.spots:
        spot.said, spot.tone = "", ""
    for seat in opened:
        laid.spots[seat].said = purse(words, view.players[seat].money or 0)
    for seat in out:
        laid.spots[seat].said = "❌ " + laid.spots[seat].said
        laid.spots[seat].tone = "out"
    return laid


def purse(words: Words, money: int) -> str:
    return f"💰 {words.number(money)}"


def sale_in_words(scene: Scene, sale: Sale) -> str:
    words, sign = scene.words, parts.sign_of(sale.luxury)
    if sale.buyer is None:
        return f"{sign} " + words.say("Nobody bids, so the lot is withdrawn.")
    bought = words.say("{name} buys for {price}", name=scene.name(sale.buyer), price=sale.price)
    return words.divided(f"{sign} {bought}", "💵 " + parts.sum_of(words, sale.paid))


def _spot(words: Words, view: View, seat: int, sold: int) -> Spot:
    player = view.players[seat]
    bought = [sale for sale in view.sales[:sold] if sale.buyer == seat]
    paid_since = [card for sale in view.sales[sold:] if sale.buyer == seat for card in sale.paid]
    points = sum(LUXURY_POINTS[sale.luxury] for sale in bought)
    spot = Spot(
        [
            Figure("⭐", words.number(points), words.say("Points")),
            Figure("💸", words.number(sum(sum(sale.paid) for sale in bought)), words.say("Spent")),
            Figure(
                "🃏", words.number(player.card_count + len(paid_since)), words.say("Money cards")
            ),
        ],
        [parts.sign_of(sale.luxury) for sale in bought],
        badge=Figure("🏦", "", words.say("Banker")) if seat == view.banker else None,
    )
    if player.broke and not paid_since:
        spot.said, spot.tone = words.say("no money"), "out"
    return spot


def _add_hand(scene: Scene, view: View, hand: Hand, laid: Felt) -> None:
    words, seat, money = scene.words, scene.reader or 0, sum(hand.cards)
    cards = [Card(words.number(card), value=card) for card in hand.cards]
    laid.holding = Holding(cards, words.say("Your money: {total}", total=bold(words.number(money))))
    laid.menu = [keys.stop_paying(scene)] * hand.always_pays
    if hand.ways:
        _add_payment(scene, hand, laid.holding)
        if sum(hand.ways[0]) > hand.price:
            laid.lines = [words.say("Your cards cannot make it exactly, and no change is given.")]
        laid.buttons = [[keys.always_pay(scene)]]
        return
    is_in = holding.may_still_bid(view, seat)
    can_raise = is_in and view.price < money
    if money:
        laid.bidding = Bidding(
            view.price + 1,
            money,
            _dearer(hand.cards),
            numbered(Bid) if can_raise and view.turn == seat else None,
            numbered(Limit) if can_raise else None,
            Pass(ahead=True) if is_in and hand.order != PASS_AHEAD else None,
            # Translators: this and the next stand above an amount, on a third of a phone's width.
            bid_label=words.say("Bid"),
            limit_label=words.say("Bid for me up to"),
            pass_label=words.say("Pass"),
        )
    laid.lines = [*filter(None, [_advice(words, view, hand, seat)])]
    if hand.order is not None:
        laid.buttons = [keys.taking_back(scene, hand)]


def _advice(words: Words, view: View, hand: Hand, seat: int) -> str | None:
    """The one thing that they most need to know."""
    if hand.order == PASS_AHEAD:
        return f"{keys.SECRET} " + words.say("I will pass for you when your turn comes.")
    if hand.order is not None:
        return holding.order(words, hand)
    if why_not := holding.why_not_now(view, seat):
        return words.say(why_not)
    if view.price >= sum(hand.cards):
        return words.say("You have too little money to bid higher.")
    if parts.end_is_near(view):
        return parts.warning(words)
    return words.say("Tap your cards, or − and +, to choose an amount.") if not view.sales else None


def _add_payment(scene: Scene, hand: Hand, held: Holding) -> None:
    words, suggested = scene.words, hand.ways[0]
    held.use, held.confirm = "choose", words.say("Pay")
    held.caption = bold(words.say("Choose how to pay {price}", price=hand.price))
    held.picks = [(_positions(hand.cards, way), scene.move_data(Pay(way))) for way in hand.ways]
    held.picked = held.picks[0][0]
    overpaying = _PAY_ONE_CARD if len(suggested) == 1 else _PAY_NO_SPARE
    why_not = _PAY_EXACTLY if sum(suggested) == hand.price else overpaying
    held.bill = Bill(hand.price, words.say(why_not))


@short_lived(4096)
def _dearer(cards: Cards) -> dict[int, int]:
    inexact = sorted(set(range(1, sum(cards))) - set(exact_amounts(cards)))
    return {amount: sum(ways_to_pay(cards, amount)[0]) for amount in inexact}


def _positions(hand: Cards, way: Cards) -> list[int]:
    return [hand.index(card) + way[:at].count(card) for at, card in enumerate(way)]
