"""The screens of 1111-9999 for one."""

from collections.abc import Mapping
from datetime import date

from tgbot.games import LESSON
from tgbot.games.digits.mistakes import Mistake
from tgbot.games.digits.model import Hint, Move
from tgbot.games.interface import Result
from tgbot.games.lessons import Mark, Plan, Progress
from tgbot.games.practice.model import Done, View
from tgbot.i18n.loose_reading import hints_at_number
from tgbot.i18n.reading import Unreadable
from tgbot.i18n.words import Words, later
from tgbot.reception.intents import Open, Show, TakePart
from tgbot.screens.chart import Bars, Chart
from tgbot.screens.games import arranging, coach, digits
from tgbot.screens.games.extras import Extras
from tgbot.screens.scene import Scene
from tgbot.screens.screen import GAP, Button, Lines, Panel, Rows, Voice, aside, bold, plain
from tgbot.tables.model import Ending

SIGN = digits.SIGN
TITLE = digits.TITLE
PITCH = digits.PITCH
COMMAND = digits.COMMAND
HOUSE_RULES: Mapping[str, tuple[str, str]] = {}
EXPLANATIONS = digits.EXPLANATIONS
NEUTRAL_REFUSAL: str | None = None

_KINDS = {
    "practice": later("Practice"),
    "daily": later("Daily puzzle"),
    "contest": later("Contest"),
}
_FIRST_DAY = date(2026, 1, 1).toordinal() - 1
# A number within this of the best is a near miss.
_NEAR = 100


def rules(voice: Voice) -> Lines:
    words = voice.words
    return [
        words.say("Put your cards in order to make a number as close to the target as you can."),
        words.say("A 10 counts as 1."),
        words.say("If you are asked for the difference, key it in from the ones, or type it."),
    ]


def lesson_name(words: Words, plan: Plan) -> str:
    return words.say(_KINDS[plan.kind])


def mistake_name(words: Words, mistake: str) -> str:
    return words.say(coach.MISTAKES[Mistake(mistake)][1])


def board(scene: Scene, view: View) -> Panel:
    words, number = scene.words, len(view.marks) + 1
    if view.plan.kind == "practice":
        count = words.say("Deal {number}", number=number)
    else:
        count = words.say("Deal {number} of {total}", number=number, total=view.plan.deals)
    return Panel([words.divided(f"{SIGN} {bold(words.say(_KINDS[view.plan.kind]))}", count)])


def hand(scene: Scene, hand: View, leaf: int) -> Panel:
    words = scene.words
    if hand.question:
        asked = words.pointed(bold(words.say("Work out the difference")))
        return Panel(
            [asked, *coach.lesson(words, hand.question)], coach.keypad(scene, hand.question)
        )
    steps = range(1, hand.draft.hints + 1)
    lines: Lines = [
        *("💡 " + arranging.hint(words, hand.cards, hand.target, step) for step in steps),
        aside(words, words.say("A 10 counts as 1.")) if 10 in hand.cards else None,
        words.pointed(bold(words.say("Get as close to the target as you can"))),
        glance(words, hand),
    ]
    hints = hand.plan.kind == "practice"
    return Panel(lines, arranging.card_buttons(scene, hand.cards, hand.draft.order, hints=hints))


def glance(words: Words, hand: View) -> str:
    if hand.question:
        return coach.posed(words, hand.question)
    return "\n".join(
        (
            "🎯 " + words.say("Target: {number}", number=bold(words.number(hand.target))),
            words.say("Your cards: {cards}", cards=words.row(*hand.cards, between=GAP)),
            arranging.growing(words, hand.cards, hand.draft.order),
        )
    )


def acknowledge(words: Words, move: Move, before: View, after: View) -> tuple[str, bool]:
    if after.last and after.last != before.last:
        return arranging.scored(words, after.last, before.question), False
    if after.question:
        return coach.after_a_key(words, before.question, after.question)
    if isinstance(move, Hint):
        return arranging.hint(words, after.cards, after.target, after.draft.hints), False
    return arranging.growing(words, after.cards, after.draft.order), False


def read(text: str, hand: View) -> Move | Unreadable:
    return arranging.read(text, hand.cards, hand.question)


def summary(scene: Scene, view: View, event: Done) -> Lines:
    words, done = scene.words, coach.subtraction(scene.words, event.review.play)
    sum_ = words.say("Right! {sum}", sum=done) if event.mark.right else done
    return [sum_, arranging.praise(words, event.review)]


def _last_deal(scene: Scene, view: View) -> Lines:
    """Not above a new sum, where “Right!” would seem to be said of that."""
    if view.last is None or view.question:
        return []
    return summary(scene, view, Done(view.last, view.marks[-1]))


def successes(words: Words, progress: Progress) -> list[str]:
    closest = words.say(
        "Closest number: {part} of {whole}", part=progress.closest, whole=progress.deals
    )
    right = words.say(
        "Right at the first try: {part} of {whole}", part=progress.right, whole=progress.sums
    )
    return [*[f"✏️ {right}"] * bool(progress.sums), f"🌟 {closest}"]


def result(scene: Scene, view: View, result: Result) -> Lines:
    words, lines = scene.words, _so_far(scene.words, view)
    if view.plan.kind == "daily":
        lines += [streak(words, view.plan.streak), words.say("The next puzzle comes tomorrow.")]
    return lines


def _so_far(words: Words, view: View) -> Lines:
    squares = words.row(*map(_square, view.marks), between="")
    lines: Lines = [squares if view.plan.kind != "practice" else None]
    return [*lines, *successes(words, Progress.of(view.marks))]


def _when_stopped(scene: Scene, view: View) -> Panel:
    """What has been done is not lost, and can be gone on with."""
    words, table, done = scene.words, scene.table, len(view.marks)
    if not table.seats[0].ranked:
        # They have erased their data.
        return Panel([], [[_practice_button(scene.voice)]])
    lines = _so_far(words, view) if done else []
    if view.plan.kind != "practice":
        count = words.say("Deals done: {part} of {whole}", part=done, whole=view.plan.deals)
        lines.insert(0, count)
    if view.plan.kind == "practice" or table.ending is Ending.CUT_SHORT:
        return Panel(lines, [[_practice_button(scene.voice)]])
    again = TakePart(table.part_of) if table.part_of else Show("daily")
    return Panel(lines, [[scene.voice.button("▶️ " + words.say("Carry on"), again)]])


def _practice_button(voice: Voice) -> Button:
    return voice.button("✏️ " + voice.words.say("Practice"), Open(LESSON.name))


def _square(mark: Mark) -> str:
    return "🟥" if mark.beyond > _NEAR else "🟨" if mark.beyond else "🟩"


def streak(words: Words, days: int) -> str:
    return "🔥 " + words.count("{n} day in a row", "{n} days in a row", days)


def chart(words: Words, view: View) -> Chart:
    def counted(heading: str, count: int) -> Bars:
        return Bars(heading, [list(range(1, count + 1)) or [0]], limit=len(view.marks))

    progress = Progress.of(view.marks)
    right = [counted(words.say("Right at once"), progress.right)] if progress.sums else []
    closest = counted(words.say("Closest"), progress.closest)
    return Chart(words.say(_KINDS[view.plan.kind]), [closest, *right])


def _after_the_end(scene: Scene, view: View) -> Rows:
    words, voice = scene.words, scene.voice
    rows = [[_practice_button(voice)]]
    if view.plan.kind == "daily":
        # It tells how each deal went, and nothing of its cards.
        title = words.say("Daily puzzle {number}", number=view.plan.day - _FIRST_DAY)
        squares = "".join(map(_square, view.marks))
        text = plain("\n".join((title, squares, streak(words, view.plan.streak))))
        rows.insert(0, [voice.share(words.say("Share"), voice.start_link("daily"), text)])
    return rows


EXTRAS = Extras(
    is_attempt=hints_at_number,
    recap=_last_deal,
    after_the_end=_after_the_end,
    when_stopped=_when_stopped,
)
