"""High Society, looked back on."""

from tgbot.games.society.hindsight import Hindsight, Lesson
from tgbot.games.society.model import Bid, Limit, Pass, Sale, View
from tgbot.games.society.views import poorest
from tgbot.i18n.words import Words, later
from tgbot.screens.games.society.parts import luxury_line, sign_of
from tgbot.screens.scene import Scene
from tgbot.screens.screen import GAP, Lines, aside, bold, folded

_CANNOT_TELL = later(
    "I cannot point to one clear mistake. Smaller ones can add up, and those I cannot measure."
)
_BOUGHT_NOTHING = later("I cannot point to one lot that decided it. Next time, buy some of them.")
_NO_CHANGE = later("The price was {price}, but your cards could not make it exactly.")
_AS_THE_CARDS_LAY = later("As the hidden cards lay, buying it would have left you the poorest.")
# A smaller gain is told only where a poor hand was ruined, and then in words.
_WORTH_A_FIGURE, _DECISIVE = 0.03, 0.1
_AN_ESTIMATE = later("This is an estimate, from what you could see and how these rivals played.")


def verdict(scene: Scene, found: Hindsight, seat: int) -> str:
    words, view, result = scene.words, scene.table.play, scene.table.result
    assert isinstance(view, View)
    assert result is not None
    own = view.players[seat]
    if seat in result.winners:
        return words.say(
            "You won: you scored {points}, and kept enough money to stay in.",
            points=words.count("{n} point", "{n} points", own.points),
        )
    purses = [player.money or 0 for player in view.players]
    money = purses.pop(seat)
    if money == 0:
        fact = words.say(
            "You were out as the poorest: your money was gone at lot {number}.",
            number=found.money(seat).index(0),
        )
    elif seat in poorest(view.players):
        fact = words.say(
            "You were out as the poorest, with {money} left. {more} more would have kept you in.",
            money=money,
            more=min(purses) - money + 1,
        )
    elif not own.luxuries:
        fact = words.say("You bought nothing, so you had no points to win with.")
    elif gap := view.players[result.winners[0]].points - own.points:
        fact = words.say(
            "You stayed in, with {spare} more money than the poorest, but lost by {points}.",
            spare=money - min(purses),
            points=words.count("{n} point", "{n} points", gap),
        )
    else:
        fact = words.say("You had as many points as the winner, but less money.")
    if seat in poorest(view.players) and (spending := _spending(words, found, seat)):
        fact = f"{fact} {spending}"
    if not found.lessons or _WORTH_A_FIGURE <= found.lessons[0].gain < _DECISIVE:
        return fact
    weightiest = words.say(
        "The decision that mattered most was at lot {number}.", number=found.lessons[0].number
    )
    return f"{fact} {weightiest}"


def _spending(words: Words, found: Hindsight, seat: int) -> str | None:
    """Whether being out came of spending, or of the deal."""
    spent = [purse[0] - purse[-1] for purse in money(found)]
    dealt = [sum(hand) for hand in found.hands]
    own_spent, own_dealt = spent.pop(seat), dealt.pop(seat)
    if own_spent > max(spent):
        return words.say(
            "You spent {own} in all, and no rival more than {most}.", own=own_spent, most=max(spent)
        )
    return words.say("You were dealt the least money.") if own_dealt < min(dealt) else None


def lines(scene: Scene, found: Hindsight) -> Lines:
    words = scene.words
    hands = [
        f"{scene.name(seat)}: 💰 {bold(words.number(sum(cards)))}\n{words.row(*cards, between=GAP)}"
        for seat, cards in enumerate(found.hands)
    ]
    sales = [
        f"{words.number(sale.number)}) {sign_of(sale.luxury)} "
        + (
            words.say("Nobody bid")
            if sale.buyer is None
            else f"{scene.name(sale.buyer)}: 💰 {words.number(sum(sale.paid))}"
        )
        for sale in found.sales
    ]
    lessons = [line for lesson in found.lessons for line in _lesson(scene, lesson, found)]
    buyers = {sale.buyer for sale in found.sales} - {None}
    no_lesson = _BOUGHT_NOTHING if buyers and scene.reader not in buyers else _CANNOT_TELL
    return [
        bold(words.say("Your decisions that mattered most")),
        *lessons,
        aside(words, words.say(_AN_ESTIMATE)) if lessons else words.say(no_lesson),
        "",
        bold(words.say("The opening hands")),
        folded(hands),
        bold(words.say("Who bought what, and what they paid")),
        folded(sales),
    ]


def money(found: Hindsight) -> list[list[int]]:
    return [found.money(seat) for seat in range(len(found.hands))]


def lessons_at(scene: Scene, found: Hindsight, sale: Sale) -> Lines:
    lessons = (lesson for lesson in found.lessons if lesson.number == sale.number)
    return [line for lesson in lessons for line in _advice(scene, lesson, found)]


def _lesson(scene: Scene, lesson: Lesson, found: Hindsight) -> Lines:
    words, total = scene.words, scene.table.play.lot_count
    return [
        words.say("Lot {number} of {total}", number=lesson.number, total=total),
        luxury_line(words, lesson.luxury),
        *_advice(scene, lesson, found),
    ]


def _advice(scene: Scene, lesson: Lesson, found: Hindsight) -> Lines:
    words, sale = scene.words, found.sales[lesson.number - 1]
    paid = sum(sale.paid) if sale.buyer == scene.reader else 0
    stays_in = isinstance(lesson.made, Pass) and isinstance(lesson.better, Bid)
    better = words.say("staying in") if stays_in else _move(words, lesson.better)
    gain = words.count(
        "The better move gives about {n} more win in 100 games.",
        "The better move gives about {n} more wins in 100 games.",
        round(100 * lesson.gain),
    )
    ruin = words.say("Your chances were slim before it, and it left you almost none.")
    return [
        words.say("The bid to beat: {amount}", amount=lesson.price) if lesson.price else None,
        words.say(
            "Your move: {made}. Better: {better}.",
            made=_move(words, lesson.made),
            better=bold(better),
        ),
        _reason(words, lesson, paid),
        words.say(_NO_CHANGE, price=sale.price) if paid > sale.price else None,
        words.say(_AS_THE_CARDS_LAY) if _would_be_out(lesson, found, scene.reader) else None,
        gain if lesson.gain >= _WORTH_A_FIGURE else ruin,
        "",
    ]


def _would_be_out(lesson: Lesson, found: Hindsight, seat: int | None) -> bool:
    """By buying as advised. Only of the last lot can that be known."""
    sale = found.sales[lesson.number - 1]
    if seat is None or sale is not found.sales[-1] or sale.buyer == seat or not lesson.better_cost:
        return False
    rivals = [purse[-2] for purse in money(found)]
    return rivals.pop(seat) - lesson.better_cost <= min(rivals)


def _reason(words: Words, lesson: Lesson, paid: int) -> str:
    """`paid` is what the reader really paid for the lot."""
    made, better = (getattr(each, "amount", 0) for each in (lesson.made, lesson.better))
    if better > made and not lesson.better_cost:
        return words.say("Bidding on would have made it dearer for a rival.")
    if better > made and paid:
        return words.say("You got it, but might have lost it: it was worth going further.")
    if better > made:
        return words.say(
            "You let it go too easily: it was worth buying for about {cost}.",
            cost=lesson.better_cost,
        )
    if paid > max(better, lesson.better_cost):
        return words.say(
            "You paid {cost} of your {money}. That money was worth more than this lot.",
            cost=paid,
            money=lesson.money,
        )
    if lesson.cost:
        return words.say(
            "It could have cost you about {cost} of your {money}, and was not worth that risk.",
            cost=lesson.cost,
            money=lesson.money,
        )
    return words.say("Driving its price up did not help you.")


def _move(words: Words, move: Bid | Pass | Limit) -> str:
    match move:
        case Bid(amount):
            return words.say("a bid of {amount}", amount=amount)
        case Limit(amount):
            return words.say("a limit of {amount}", amount=amount)
    return words.say("a pass")
