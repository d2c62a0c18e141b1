"""The messages that a table sends besides its board."""

from tgbot.games import game_named
from tgbot.screens.games import extras_of, screens_for
from tgbot.screens.intents import Intent, InviteAgain, Rematch, Stop
from tgbot.screens.invitations import open_here_button
from tgbot.screens.menus import play_button
from tgbot.screens.reviews import review_button
from tgbot.screens.scene import Scene, short_names
from tgbot.screens.screen import REMATCH, Screen, bold
from tgbot.screens.table import ENDINGS, come_back_button, recap, votes_missing
from tgbot.screens.titles import game_title
from tgbot.tables.events import Announcement, Ended, StandIn, StopAsked
from tgbot.tables.model import Presence


def announcement(scene: Scene, entry: Announcement, with_recap: bool = True) -> Screen | None:
    """None if it has no words, or events have overtaken it."""
    match entry:
        case Ended():
            return _ended(scene, with_recap)
        case StandIn(seat) if not scene.table.ending:
            return _stand_in(scene, seat)
        case StopAsked(name) if not scene.table.ending:
            return _stop_asked(scene, name)
    return None


def _stand_in(scene: Scene, number: int) -> Screen | None:
    words, seat = scene.words, scene.table.seats[number]
    if seat.playing:
        return None
    if seat.presence is Presence.LEFT:
        name = words.name(short_names(words, [seat.name])[0])
        return scene.voice.screen(
            ["🚪 " + words.say("{name} leaves. A computer takes the seat.", name=name)]
        )
    if scene.reader not in (None, number):
        return None
    text = words.say(
        "{name}, you missed two turns, so a computer plays for you until you come back.",
        name=words.name(scene.names[number], seat.user),
    )
    return scene.voice.screen(["💤 " + text], [[come_back_button(scene)]])


def _stop_asked(scene: Scene, name: str) -> Screen:
    words = scene.words
    seats = [
        number for number, seat in enumerate(scene.table.seats) if seat.user and seat.name == name
    ]
    asker = words.name(scene.names[seats[0]] if len(seats) == 1 else short_names(words, [name])[0])
    return scene.voice.screen(
        [
            "🛑 " + words.say("{name} asks to stop the game.", name=asker),
            votes_missing(words, scene.table.stop_votes_missing),
        ],
        [[scene.voice.button(words.say("Stop the game"), Stop(scene.table.id), "danger")]],
    )


def _ended(scene: Scene, with_recap: bool) -> Screen:
    words, table, voice = scene.words, scene.table, scene.voice
    assert table.ending is not None
    if table.result is None or table.lineup is None:
        is_inline = voice.in_group and not table.in_a_chat
        again = open_here_button(voice, table.game) if is_inline else play_button(voice)
        return voice.screen(["🛑 " + words.say(ENDINGS[table.ending])], [[again]])
    lines = [
        recap(scene) if with_recap else None,
        bold(words.say("{game}: the result", game=game_title(words, table.game))),
        "",
        *screens_for(table.game).result(scene, table.play, table.result),
    ]
    if own_buttons := extras_of(table.game).after_the_end:
        return voice.screen(lines, own_buttons(scene, table.play))
    house_rules = game_named(table.game).house_rules
    rules = sum(1 << house_rules.index(rule) for rule in table.options.rules)
    turn, lineup = round(table.options.turn_seconds, 2), table.lineup
    rematch: Intent = Rematch(table.game, turn, rules, lineup.marks, lineup.leader)
    if not table.in_a_chat and not voice.in_group:
        rematch = InviteAgain(table.id)
    again = voice.button(f"{REMATCH} " + words.say("Rematch"), rematch, "primary")
    return voice.screen(lines, [[again, review_button(voice, table.id)]])
