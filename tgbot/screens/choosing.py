"""Lists of a person's tables: to bring one up, or to say which is meant."""

from collections.abc import Callable, Sequence

from tgbot.i18n.direction import tidy_name
from tgbot.i18n.words import Words
from tgbot.reception.intents import Intent, PostBoard
from tgbot.screens.scene import Scene
from tgbot.screens.screen import UNDO, Lines, Rows, Screen, Style, Voice, bold, plain
from tgbot.screens.signs import NIGHT
from tgbot.screens.titles import table_label, table_name
from tgbot.tables.homes import is_side_table

_LONGEST_QUOTE = 20


def own_tables(voice: Voice, scenes: Sequence[Scene]) -> Screen:
    heading = "🎲 " + bold(voice.words.say("Your tables"))
    return _listed(voice, heading, scenes, lambda scene: PostBoard(scene.table.id), [])


def question_about(words: Words, command: str | None, text: str, reason: str | None) -> str:
    """It says what a tap will do, since the list looks like any other."""
    if command == "stop":
        asked = "🛑 " + words.say("Which one do you want to stop?")
    elif command == "leave":
        asked = "🚪 " + words.say("Which table do you want to leave?")
    else:
        typed = words.name(tidy_name(text or command or "", _LONGEST_QUOTE))
        asked = "❓ " + words.say("Which table is “{typed}” for?", typed=typed)
    return "\n".join(filter(None, (reason and words.say(reason), bold(asked))))


def which_table(
    voice: Voice,
    question: str,
    scenes: Sequence[Scene],
    intent_at: Callable[[Scene], Intent],
    none_of_them: Intent,
    at_contest: Intent | None = None,
    at_night: Intent | None = None,
) -> Screen:
    """Each button does at its table what was typed."""
    words = voice.words
    contest = [voice.button("🏫 " + words.say("End the contest"), at_contest)] if at_contest else []
    night = [voice.button(f"{NIGHT} " + words.say("Game night"), at_night)] if at_night else []
    cancel = voice.button(f"{UNDO} " + words.say("None of these"), none_of_them)
    return _listed(voice, question, scenes, intent_at, [contest, night, [cancel]])


def _listed(
    voice: Voice,
    heading: str,
    scenes: Sequence[Scene],
    intent_at: Callable[[Scene], Intent],
    last_rows: Rows,
) -> Screen:
    """Those that wait for the reader come first."""
    words = voice.words
    lines: Lines = [heading]
    buttons = []
    for number, scene in enumerate(sorted(scenes, key=lambda each: not each.awaits_reader), 1):
        count = f"{words.number(number)}) " if len(scenes) > 1 else ""
        label = count + table_label(words, scene.table)
        lines += [
            "",
            bold(count + table_name(voice, scene.table)),
            company(scene),
            standing(scene),
        ]
        style: Style | None = "primary" if scene.awaits_reader else None
        buttons.append([voice.button(plain(label), intent_at(scene), style)])
    return voice.screen(lines, [*buttons, *last_rows])


def company(scene: Scene) -> str | None:
    table = scene.table
    others = [at for at, seat in enumerate(table.seats) if seat.user and at != scene.reader]
    is_told_by_its_group = table.title and not is_side_table(table.home)
    return scene.listing(others) if others and not is_told_by_its_group else None


def standing(scene: Scene) -> str:
    words, seat = scene.words, scene.table.awaited
    if seat is None:
        return words.say("The game has not begun yet.")
    if scene.awaits_reader:
        return words.pointed(bold(words.say("Your move")))
    return words.say("{name} is thinking…", name=scene.name(seat))
