"""Lists of a person's tables: to bring one up, or to say which is meant."""

from collections.abc import Callable, Sequence

from tgbot.reception.intents import Intent, PostBoard
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Button, Lines, Screen, Style, Voice, bold, plain
from tgbot.screens.titles import table_label, table_name


def own_tables(voice: Voice, scenes: Sequence[Scene]) -> Screen:
    heading = "🎲 " + bold(voice.words.say("Your tables"))
    return _listed(voice, heading, scenes, lambda scene: PostBoard(scene.table.id), [])


def which_table(
    voice: Voice,
    question: str,
    scenes: Sequence[Scene],
    intent_at: Callable[[Scene], Intent],
    at_contest: Intent | None = None,
) -> Screen:
    """Each button does at its table what was typed."""
    label = "🏫 " + voice.words.say("End the contest")
    contest = [voice.button(label, at_contest)] if at_contest else []
    return _listed(voice, "❓ " + question, scenes, intent_at, contest)


def _listed(
    voice: Voice,
    heading: str,
    scenes: Sequence[Scene],
    intent_at: Callable[[Scene], Intent],
    last_row: list[Button],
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
            _company(scene),
            _standing(scene),
        ]
        style: Style | None = "primary" if scene.awaits_reader else None
        buttons.append([voice.button(plain(label), intent_at(scene), style)])
    return voice.screen(lines, [*buttons, last_row])


def _company(scene: Scene) -> str | None:
    table = scene.table
    others = [at for at, seat in enumerate(table.seats) if seat.user and at != scene.reader]
    return scene.listing(others) if others and not table.title else None


def _standing(scene: Scene) -> str:
    words, seat = scene.words, scene.table.awaited
    if seat is None:
        return words.say("The game has not begun yet.")
    if scene.awaits_reader:
        return words.pointed(bold(words.say("Your move")))
    return words.say("{name} is thinking…", name=scene.name(seat))
