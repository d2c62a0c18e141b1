"""Asking before something that cannot be undone."""

from tgbot.i18n.words import later
from tgbot.screens.intents import Act, Answer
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
    voice: Voice, act: Act, user: UserId, name: str, table: TableId | None, mark: int = 0
) -> Screen:
    words = voice.words
    asked, yes = _QUESTIONS[act]
    return voice.screen(
        ["❓ " + words.say(asked, name=words.name(name or words.say("Player")))],
        [
            [
                voice.button(
                    f"{CONFIRM} {words.say(yes)}", Answer(user, act, True, table, mark), "danger"
                ),
                voice.button(f"{UNDO} " + words.say("No"), Answer(user, act, False, table)),
            ]
        ],
    )
