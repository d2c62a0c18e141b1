"""High Society, looked back on."""

from tgbot.games.society.hindsight import Hindsight, Lesson
from tgbot.games.society.model import Bid, Limit, Pass
from tgbot.i18n.words import Words
from tgbot.screens.games.society.parts import luxury_line, sign_of
from tgbot.screens.scene import Scene
from tgbot.screens.screen import GAP, Lines, aside, bold, folded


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
        *(lessons or [words.say("I found no move that was clearly better than yours.")]),
        aside(words, words.say("This is an estimate, from what you could see at the time.")),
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
        words.say(
            "That is about {gain} more wins in 100 games, give or take {margin}.",
            gain=round(100 * lesson.gain),
            margin=max(1, round(100 * lesson.margin)),
        ),
        "",
    ]


def _move(words: Words, move: Bid | Pass | Limit) -> str:
    match move:
        case Bid(amount):
            return words.say("a bid of {amount}", amount=amount)
        case Limit(amount):
            return words.say("a limit of {amount}", amount=amount)
    return words.say("a pass")
