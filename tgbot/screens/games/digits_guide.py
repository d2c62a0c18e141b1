"""What a learner is told in the guided game of 1111-9999.

It opens with two questions, and the hand's leaf says how far those have got.
"""

from tgbot.games.digits.model import View
from tgbot.i18n.words import later
from tgbot.reception.intents import Browse
from tgbot.screens.scene import Scene
from tgbot.screens.screen import LEARN, Lines, Panel, bold

_RIVAL = 1
_QUESTIONS = (
    later("In the centre lie {cards}. You read them as they lie. Which number is that?"),
    later("{name} sits opposite, and reads {cards} from the other end. Which number is that?"),
)
_ROUNDS = (
    later(
        "Right! So {number} is your target. Tap your four cards to make a number as close to it as "
        "you can, then press ✅."
    ),
    later(
        "The difference goes on your 🏁 score, and the lowest score wins. Now get close to your "
        "new target, {number}."
    ),
)


def guidance(scene: Scene, leaf: int) -> Panel:
    words, view = scene.words, scene.table.play
    side, has_erred = divmod(leaf, 2)
    if view.round == 1 and side < len(_QUESTIONS):
        return _question(scene, view, side, bool(has_erred))
    told = words.say(_ROUNDS[view.round - 1], number=view.targets[0])
    return Panel([f"{LEARN} {bold(told)}"])


def _question(scene: Scene, view: View, side: int, has_erred: bool) -> Panel:
    # A row that broke across two lines could not be read from either end.
    words, cards = scene.words, scene.words.row(*view.centre, between="\u00a0")
    asked = words.say(_QUESTIONS[side], cards=cards, name=scene.name(_RIVAL))
    answers = [
        scene.voice.button(
            words.number(number), Browse(scene.table.id, 2 * side + 1 + (seat == side))
        )
        for seat, number in enumerate(view.targets)
    ]
    again = words.say("Not quite. Try the other one.") if has_erred else None
    return Panel([f"{LEARN} {bold(asked)}", again], [answers])


def parting_words(scene: Scene) -> Lines:
    words = scene.words
    moral = words.say("That is the whole game: the closer your numbers, the lower your score.")
    return [
        f"{LEARN} {bold(moral)}",
        words.say("In a group, tap your cards on the board when your turn comes."),
    ]
