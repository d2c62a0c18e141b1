"""Asking before something is destroyed, or offering to undo it afterwards."""

from tgbot.i18n.words import later
from tgbot.reception.intents import Act, Confirmation, Undo, UndoEnd
from tgbot.screens.screen import CONFIRM, UNDO, Screen, Voice
from tgbot.tables.ids import TableId, UserId

_QUESTIONS: dict[Act, tuple[str, str]] = {
    "stop": (later("{name}, do you want to stop this game?"), later("Yes, stop")),
    "leave": (later("{name}, do you want to give up your seat?"), later("Yes, leave")),
    "unseat": (later("Do you want to take the seat away from {name}?"), later("Yes, remove")),
    "contest": (later("{name}, do you want to end the contest?"), later("Yes, end it")),
    "erase": (later("{name}, erase your data? That cannot be undone."), later("Yes, erase")),
}


def question(
    voice: Voice,
    act: Act,
    user: UserId,
    name: str,
    table: TableId | None = None,
    title: str | None = None,
    mark: int = 0,
) -> Screen:
    words = voice.words
    asked, yes = _QUESTIONS[act]
    return voice.screen(
        [title, "❓ " + words.say(asked, name=words.name(name or words.say("Player")))],
        [
            [
                voice.button(
                    f"{CONFIRM} {words.say(yes)}",
                    Confirmation(user, act, True, table, mark),
                    "danger",
                ),
                voice.button(f"{UNDO} " + words.say("No"), Confirmation(user, act, False, table)),
            ]
        ],
    )


def offer_to_undo(voice: Voice, title: str, done: str, undo: Undo | UndoEnd) -> Screen:
    words = voice.words
    lines = [title, done, words.say("If that was a slip, you have two minutes to undo it.")]
    return voice.screen(lines, [[voice.button(f"{UNDO} " + words.say("Undo"), undo)]])
