"""High Society on the live page, a moment at a time: what has just happened, and a review."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from tgbot.games.society.hindsight import Hindsight
from tgbot.games.society.model import Call, Sale, View
from tgbot.games.society.views import poorest
from tgbot.screens.felt import Beat, Cue, Felt
from tgbot.screens.games.society import auction, ending, felt, review
from tgbot.screens.scene import Scene
from tgbot.screens.screen import bold

# When computers have settled more lots than this in one go, only the sales are shown.
_MOST_LOTS_IN_FULL = 2
# Two limits can outbid each other thirty times in one go. The end of that is enough.
_MOST_CALLS = 10


def beats(scene: Scene, before: View | None) -> Iterator[Beat]:
    view: View = scene.table.play
    before = before or replace(view, number=0, highest=None, calls=(), sales=())
    sales, calls = view.sales[len(before.sales) :], before.calls
    for sale in sales:
        if len(sales) <= _MOST_LOTS_IN_FULL:
            bids = _highest_bids(view, sale, above=before.price if calls else 0)
            yield from _one_by_one(scene, sale.number, sale.luxury, calls, bids, before)
        paid = [scene.words.number(card) for card in sale.paid]
        yield Beat(Cue("sale", sale.buyer, paid), _sold(scene, view, sale, calls))
        calls = ()
    if view.luxury is None:
        yield from _opening_of_purses(scene, view)
    elif fresh := _as_spoken(view, view.calls)[len(_as_spoken(view, calls)) :]:
        # The frame that follows shows the last of them.
        made, shown = [*calls, *fresh[:-_MOST_CALLS]], fresh[-_MOST_CALLS:-1]
        yield from _one_by_one(scene, view.number, view.luxury, made, shown, before)


def _as_spoken(view: View, calls: Sequence[Call]) -> list[Call]:
    """With each seat's earlier bids. The word goes round from the banker, once a lap."""
    laps: dict[tuple[int, int], Call] = {}
    for call in calls:
        bids = (Call(call.seat, amount) for amount in call.earlier)
        place = (call.seat - view.banker) % len(view.players)
        laps |= {(lap, place): each for lap, each in enumerate((*bids, call))}
    return [laps[at] for at in sorted(laps)]


def _one_by_one(
    scene: Scene, number: int, luxury: int, made: Sequence[Call], fresh: list[Call], before: View
) -> Iterator[Beat]:
    view, calls = scene.table.play, {call.seat: call for call in made}
    if number != before.number:
        yield Beat(Cue("call"), felt.at_lot(scene, view, number, luxury, ()))
    for call in fresh:
        calls[call.seat] = call
        yield Beat(Cue("call", call.seat), felt.at_lot(scene, view, number, luxury, calls.values()))


def _highest_bids(view: View, sale: Sale, above: int = 0) -> list[Call]:
    """Of a settled lot, the state keeps only how far each seat went."""
    bids = (Call(seat, bid) for seat, bid in enumerate(auction.bids_for(view, sale)) if bid > above)
    return sorted(bids, key=lambda call: call.amount or 0)


def _sold(scene: Scene, view: View, sale: Sale, made: Sequence[Call]) -> Felt:
    """Whoever had money and did not buy has passed."""
    standing = felt.after_sales(scene, view, sale.number - 1).spots
    calls = {seat: Call(seat, None) for seat, spot in enumerate(standing) if spot.tone != "out"}
    calls |= {call.seat: call for call in made if call.timed_out}
    if sale.buyer is not None:
        calls[sale.buyer] = Call(sale.buyer, sale.price)
    laid = felt.at_lot(scene, view, sale.number, sale.luxury, calls.values())
    if sale.buyer is None:
        laid.status = scene.words.say("withdrawn")
    laid.latest = felt.sale_in_words(scene, sale)
    return laid


def _opening_of_purses(scene: Scene, view: View) -> Iterator[Beat]:
    """The richest first, so that the poorest is the last to be known."""
    words, out = scene.words, poorest(view.players)
    seats = sorted(range(len(view.players)), key=lambda seat: -(view.players[seat].money or 0))
    for count in range(len(seats) + 1):
        laid = felt.at_the_end(scene, view, seats[:count])
        laid.status = bold(words.say("Who is the poorest?"))
        yield Beat(Cue("reveal", seats[count - 1] if count else None), laid)
    laid = felt.at_the_end(scene, view, seats, out)
    laid.status = bold(ending.who_is_out(scene, out))
    yield Beat(Cue("summary"), laid)


def steps(scene: Scene, found: Hindsight, _: Sequence[Sale]) -> Iterator[Felt]:
    """The deal, and then each sale, with everyone's money in the open."""
    view, purses = scene.table.play, review.money(found)
    for sold, sale in enumerate((None, *found.sales)):
        laid = felt.after_sales(scene, view, sold)
        if sale:
            lot = _sold(scene, view, sale, ())
            laid.lot, laid.caption, laid.status = lot.lot, lot.caption, lot.status
            told = [*auction.summary(scene, view, sale), "", *review.lessons_at(scene, found, sale)]
            laid.lines = [scene.words.lines(told)]
        for seat, spot in enumerate(laid.spots):
            spot.said = felt.purse(scene.words, purses[seat][sold])
            spot.tone = "leads" if sale and seat == sale.buyer else ""
        laid.earlier, laid.latest = [], ""
        yield laid
