"""High Society, looked back on."""

from tgbot.games.society.hindsight import Hindsight, Lesson
from tgbot.games.society.model import Bid, Limit, Pass, View
from tgbot.i18n.words import Words, later
from tgbot.screens.games.society.parts import luxury_line, sign_of
from tgbot.screens.scene import Scene
from tgbot.screens.screen import GAP, Lines, aside, bold, folded

_CANNOT_TELL = later(
    "I cannot point to one move that clearly cost you. Smaller losses can add up, "
    "and those I cannot measure."
)
_WORTH_A_FIGURE = 0.03
_AN_ESTIMATE = later("This is an estimate, from what you could see and how these rivals played.")


def verdict(scene: Scene, found: Hindsight, seat: int) -> str:
    words, view, result = scene.words, scene.table.play, scene.table.result
    assert isinstance(view, View)
    assert result is not None
    if seat in result.winners:
        return words.say("You won: you were not the poorest, and none of the rest did better.")
    purses, own = [player.money or 0 for player in view.players], view.players[seat]
    money = purses.pop(seat)
    if money == 0:
        fact = words.say(
            "You were out as the poorest: your money was gone at lot {number}.",
            number=found.money(seat).index(0),
        )
    elif money <= min(purses):
        fact = words.say(
            "You were out as the poorest, with {money} left. {more} more would have kept you in.",
            money=money,
            more=min(purses) - money + 1,
        )
    elif gap := view.players[result.winners[0]].points - own.points:
        fact = words.say(
            "You stayed in, with {spare} more money than the poorest, but lost by {points}.",
            spare=money - min(purses),
            points=words.count("{n} point", "{n} points", gap),
        )
    else:
        fact = words.say("You had as many points as the winner, but less money.")
    if not found.lessons:
        return fact
    costliest = words.say(
        "Your costliest decision was at lot {number}.", number=found.lessons[0].number
    )
    return f"{fact} {costliest}"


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
    lessons = [line for lesson in found.lessons for line in _lesson(words, lesson)]
    return [
        bold(words.say("Your decisions that mattered most")),
        *(lessons or [words.say(_CANNOT_TELL)]),
        aside(words, words.say(_AN_ESTIMATE)),
        "",
        bold(words.say("The opening hands")),
        folded(hands),
        bold(words.say("Who bought what, and what they paid")),
        folded(sales),
    ]


def money(found: Hindsight) -> list[list[int]]:
    return [found.money(seat) for seat in range(len(found.hands))]


def _lesson(words: Words, lesson: Lesson) -> Lines:
    return [
        f"{words.number(lesson.number)}) {luxury_line(words, lesson.luxury)}",
        words.say("The bid to beat: {amount}", amount=lesson.price) if lesson.price else None,
        words.say(
            "Your move: {made}. Better: {better}.",
            made=_move(words, lesson.made),
            better=bold(_move(words, lesson.better)),
        ),
        _reason(words, lesson),
        words.say("That is about {gain} more wins in 100 games.", gain=round(100 * lesson.gain))
        if lesson.gain >= _WORTH_A_FIGURE
        else words.say("Your chances were slim already, and this left you almost none."),
        "",
    ]


def _reason(words: Words, lesson: Lesson) -> str:
    if lesson.cost > lesson.better_cost:
        return words.say(
            "That risked paying about {cost} of your {money}, which is too much for this lot.",
            cost=lesson.cost,
            money=lesson.money,
        )
    if lesson.better_cost:
        return words.say(
            "You let it go too easily: it was worth buying for about {cost}.",
            cost=lesson.better_cost,
        )
    if isinstance(lesson.better, Pass):
        return words.say("Driving its price up did not help you.")
    return words.say("A rival got it too cheaply.")


def _move(words: Words, move: Bid | Pass | Limit) -> str:
    match move:
        case Bid(amount):
            return words.say("a bid of {amount}", amount=amount)
        case Limit(amount):
            return words.say("a limit of {amount}", amount=amount)
    return words.say("a pass")
