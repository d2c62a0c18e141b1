"""The third game's screens. They offer `GameScreens` as first released, and no `EXTRAS`."""

from tests.extending.heaps import TALL, HeapsFault, Take
from tgbot.i18n.reading import Unreadable, read_number
from tgbot.i18n.words import later
from tgbot.screens.chart import Bars, Chart
from tgbot.screens.screen import Panel, bold

SIGN = "🪨"
TITLE = later("Heaps")
PITCH = later("Take the last stone.")
COMMAND = "take"
HOUSE_RULES = {TALL: (later("Tall heaps"), later("up to twelve stones each"))}
EXPLANATIONS = {HeapsFault.CANNOT_TAKE: later("You cannot take {first} there.")}
NEUTRAL_REFUSAL = None


def rules(voice):
    return [voice.words.say("Take stones from one heap."), voice.command(COMMAND, 1, 2)]


def board(scene, view):
    takes = [Take(heap, 1) for heap, stones in enumerate(view.heaps) if stones]
    alone = "alone" if scene.table.place.private else "together"
    return Panel(
        [scene.words.row(*view.heaps), alone, scene.prompt(view.turn, later("{name}, take some"))],
        [[scene.move_button(scene.words.row(take.heap + 1, take.stones), take) for take in takes]],
    )


def hand(scene, hand, leaf):
    return Panel([glance(scene.words, hand)])


def glance(words, hand):
    return words.say("You may take up to {limit}", limit=hand.limit)


def acknowledge(words, move, before, after):
    return words.say("You take {stones}", stones=move.stones), False


def read(text, hand):
    numbers = [read_number(part) for part in text.split()]
    if len(numbers) != 2 or any(isinstance(each, Unreadable) for each in numbers):
        return Unreadable.NOT_A_NUMBER
    return Take(numbers[0] - 1, numbers[1])


def summary(scene, view, event):
    return [scene.words.say("{name} empties a heap", name=scene.name(event.seat))]


def result(scene, view, result):
    return [bold(scene.words.say("{name} takes the last", name=scene.listing(result.winners)))]


def chart(words, view):
    won = [[int(seat == view.last)] for seat in range(view.players)]
    return Chart(words.say(PITCH), [Bars(words.say("Wins"), won)])
