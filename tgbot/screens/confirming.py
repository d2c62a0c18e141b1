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
    "night": (later("{name}, do you want to end the game night?"), later("Yes, end it")),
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
    """`name` is markup."""
    words = voice.words
    asked, yes = _QUESTIONS[act]
    return voice.screen(
        [title, "❓ " + words.say(asked, name=name)],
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


def offer_to_undo(
    voice: Voice, title: str, name: str, undo: Undo | UndoEnd, remark: str | None = None
) -> Screen:
    words = voice.words
    if isinstance(undo, Undo) and undo.act == "leave":
        offer = words.say(
            "{name}, did you leave by mistake? You have two minutes to come back.", name=name
        )
        label = words.say("Take my seat back")
    else:
        offer = words.say(
            "{name}, was that stop a mistake? You have two minutes to undo it.", name=name
        )
        label = words.say("Do not stop")
    return voice.screen([title, remark, offer], [[voice.button(f"{UNDO} {label}", undo)]])
