"""High Society on the live page."""

from tgbot.games.society.model import LUXURY_POINTS, Call, Cards, Hand, Pay, View
from tgbot.games.society.views import poorest
from tgbot.screens.felt import Card, Felt, Figure, Holding, Lot, Spot
from tgbot.screens.games.society import auction, holding, keys, parts
from tgbot.screens.scene import Scene
from tgbot.screens.screen import bold


def felt(scene: Scene, view: View, hand: Hand | None) -> Felt:
    words, calls = scene.words, {call.seat: call for call in view.calls}
    spots = [_spot(scene, view, seat, calls.get(seat)) for seat in range(len(view.players))]
    if view.luxury is None:
        return Felt(spots)
    points = Figure("⭐", words.number(LUXURY_POINTS[view.luxury]), words.say("Points"))
    laid = Felt(
        spots,
        Lot(parts.sign_of(view.luxury), parts.name_of(words, view.luxury), points),
        caption=words.say("Lot {number} of {total}", number=view.number, total=view.lot_count),
        status="🔨 " + (bold(words.number(view.price)) if view.price else words.say("No bids yet")),
        earlier=[line for line in auction.recap(scene, view) if line],
    )
    if hand is not None:
        _add_hand(scene, view, hand, laid)
    return laid


def _spot(scene: Scene, view: View, seat: int, call: Call | None) -> Spot:
    words, player = scene.words, view.players[seat]
    spot = Spot(
        [Figure("⭐", words.number(player.points), words.say("Points"))],
        [parts.sign_of(luxury) for luxury in player.luxuries],
    )
    if player.money is not None:
        spot.figures.append(Figure("💰", words.number(player.money), words.say("Money left")))
        spot.tone = "out" if seat in poorest(view.players) else ""
        return spot
    spot.figures.append(Figure("🃏", words.number(player.card_count), words.say("Money cards")))
    if player.broke:
        spot.said, spot.tone = words.say("no money"), "out"
    elif call and call.amount is None:
        spot.said, spot.tone = words.say("pass"), "out"
    elif call and call.amount:
        spot.said, spot.tone = words.number(call.amount), "leads" if call == view.highest else ""
    return spot


def _add_hand(scene: Scene, view: View, hand: Hand, laid: Felt) -> None:
    words = scene.words
    cards = [Card(words.number(card), words.number(card)) for card in hand.cards]
    total = "💰 " + words.say("Your money: {total}", total=bold(words.number(sum(hand.cards))))
    laid.holding = Holding(cards, total)
    if hand.ways:
        picks = [(_positions(hand.cards, way), scene.move_data(Pay(way))) for way in hand.ways]
        asked = bold(words.say("Choose how to pay {price}", price=hand.price))
        laid.holding = Holding(cards, asked, "choose", picks[0][0], picks, words.say("Pay"))
        if sum(hand.ways[0]) > hand.price:
            laid.lines = [words.say("Your cards cannot make it exactly, and no change is given.")]
        laid.buttons = [[keys.always_pay(scene)]]
        return
    notes = [holding.order(words, hand), parts.warning(words) if parts.end_is_near(view) else None]
    laid.lines = [note for note in notes if note]
    if holding.may_still_bid(view, scene.reader or 0):
        laid.buttons = keys.bidding(scene, keys.moves_offered(scene, view, hand), hand)
    elif hand.always_pays:
        laid.buttons = [[keys.stop_paying(scene)]]


def _positions(hand: Cards, way: Cards) -> list[int]:
    return [hand.index(card) + way[:at].count(card) for at, card in enumerate(way)]
