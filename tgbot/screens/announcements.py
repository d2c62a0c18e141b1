"""The messages that a table sends besides its board."""

from tgbot.reception.intents import Rematch, Stop
from tgbot.screens.games import extras_of, screens_for
from tgbot.screens.invitations import open_here_button
from tgbot.screens.menus import group_button, play_button
from tgbot.screens.nights.own import after_a_heat, cost_of_leaving
from tgbot.screens.results import outcome
from tgbot.screens.reviews import review_button
from tgbot.screens.scene import Scene
from tgbot.screens.screen import REMATCH, UNDO, Button, Lines, Rows, Screen, folded
from tgbot.screens.table import heading, votes_missing, why_it_ended
from tgbot.screens.table_keys import come_back_button
from tgbot.tables.events import (
    Announcement,
    BreakOver,
    Ended,
    NewHost,
    StandIn,
    StopAsked,
    TakenBack,
)
from tgbot.tables.homes import has_one_message, is_guided
from tgbot.tables.ids import NOBODY, UserId
from tgbot.tables.model import Presence, Seat


def announcement(scene: Scene, entry: Announcement) -> Screen | None:
    """None if it has no words, or events have overtaken it."""
    if bool(scene.table.ending) != isinstance(entry, Ended):
        return None
    match entry:
        case Ended():
            return _ended(scene)
        case StandIn(seat):
            return _stand_in(scene, seat)
        case StopAsked(name, user):
            return _stop_asked(scene, scene.person(user, name))
        case NewHost():
            return _new_host(scene, entry)
        case TakenBack():
            return _taken_back(scene, entry)
        case BreakOver(user) if not scene.table.on_break:
            return _break_over(scene, user)
    return None


def _notice(scene: Scene, lines: Lines, buttons: Rows | None = None) -> Screen:
    """In private it names its table, since one person may be at several."""
    title = None if scene.voice.in_group else heading(scene)
    return scene.voice.screen([title, *lines], buttons or ())


def _break_over(scene: Scene, ender: UserId) -> Screen | None:
    words, seats = scene.words, scene.table.seats
    others = [at for at, seat in enumerate(seats) if seat.playing and seat.user != ender]
    if not others or scene.reader not in (None, *others):
        return None
    names = words.listing([scene.mention(at) for at in others])
    return _notice(scene, ["☕ " + words.say("{names}, the break is over!", names=names)])


def _taken_back(scene: Scene, undone: TakenBack) -> Screen:
    words = scene.words
    if scene.table.solo or (scene.table.fixture and undone.act == "stop"):
        return _notice(scene, [f"{UNDO} " + words.say("This table is open again.")])
    name = scene.person(undone.user, undone.name)
    if undone.act == "leave":
        text = words.say("{name} is back at the table.", name=name)
    else:
        text = words.say("{name} no longer wants to stop. The table stays open.", name=name)
    return _notice(scene, [f"{UNDO} {text}"])


def _new_host(scene: Scene, change: NewHost) -> Screen | None:
    words, seats = scene.words, scene.table.seats
    host = next((number for number, seat in enumerate(seats) if seat.hosts), None)
    if scene.reader is None or host is None or seats[host].user != change.user:
        return None
    if scene.reader == host:
        return _notice(scene, ["👑 " + words.say("You are now the host of this table.")])
    if seats[scene.reader].user == change.former:
        return _notice(
            scene, ["👑 " + words.say("{name} is the host again.", name=scene.name(host))]
        )
    return None


def departure(scene: Scene, seat: Seat) -> str:
    words, name = scene.words, scene.person(seat.user or NOBODY)
    if seat.taken_away:
        return words.say("{name} is removed. A computer takes the seat.", name=name)
    return words.say("{name} leaves. A computer takes the seat.", name=name)


def _stand_in(scene: Scene, number: int) -> Screen | None:
    words, seat = scene.words, scene.table.seats[number]
    if seat.playing:
        return None
    if seat.presence is Presence.LEFT:
        return _notice(scene, ["🚪 " + departure(scene, seat)])
    if scene.reader not in (None, number):
        return None
    text = words.say(
        "{name}, you missed two turns, so a computer plays for you until you come back.",
        name=words.name(scene.names[number], seat.user),
    )
    return _notice(scene, ["💤 " + text, cost_of_leaving(scene)], [[come_back_button(scene)]])


def _stop_asked(scene: Scene, asker: str) -> Screen | None:
    words = scene.words
    if not scene.table.stop_asked:
        return None
    return _notice(
        scene,
        [
            "🛑 " + words.say("{name} asks to stop the game.", name=asker),
            votes_missing(words, scene.table.stop_votes_missing),
        ],
        [[scene.voice.button(words.say("Stop the game"), Stop(scene.table.id), "danger")]],
    )


def _ended(scene: Scene) -> Screen:
    table, voice, extras = scene.table, scene.voice, extras_of(scene.table.game)
    if table.result is None:
        if extras.when_stopped and table.play is not None:
            panel = extras.when_stopped(scene, table.play)
            return _notice(scene, [*ending(scene), *panel.lines], panel.buttons)
        is_inline = voice.in_group and has_one_message(table.home)
        again = open_here_button(voice, table.game) if is_inline else play_button(voice)
        return _notice(scene, ending(scene), [[again]])
    if is_guided(table.home):
        lines = [*ending(scene), "", *extras.parting_words(scene)]
        return voice.screen(lines, [[group_button(voice)], [play_button(voice)]])
    if table.fixture and scene.reader is not None:
        own = after_a_heat(scene, table.result, scene.reader)
        lines = [*ending(scene), "", _last_page(scene), *own.lines]
        return voice.screen(lines, [*own.buttons, result_buttons(scene)])
    own_buttons = extras.after_the_end
    buttons = own_buttons(scene, table.play) if own_buttons else [result_buttons(scene)]
    return voice.screen([*ending(scene), "", _last_page(scene)], buttons)


def _last_page(scene: Scene) -> str | None:
    """No board has shown how it ended."""
    table, summary = scene.table, screens_for(scene.table.game).summary
    return None if table.latest is None else folded(summary(scene, table.play, table.latest))


def ending(scene: Scene) -> Lines:
    table = scene.table
    if table.result is None:
        return ["🛑 " + why_it_ended(scene)]
    return outcome(scene, table.result)


def result_buttons(scene: Scene) -> list[Button]:
    """The rematch, and the review. At a night, the next round stands for a rematch."""
    table, voice = scene.table, scene.voice
    if table.fixture:
        return [review_button(voice, table.id)]
    is_in_its_place = voice.in_group or table.solo
    rematch = Rematch(table.id, table.game if is_in_its_place else "")
    again = voice.button(f"{REMATCH} " + scene.words.say("Rematch"), rematch, "primary")
    return [again, review_button(voice, table.id)]
