"""The buttons that a table adds to its game's: the last row of a board, and the menu behind ☰."""

from tgbot.reception.intents import (
    ComeBack,
    Glance,
    Leave,
    Pause,
    PostBoard,
    SendHand,
    SetLink,
    Show,
    ShowOptions,
    Stop,
    Unseat,
    mark_of,
)
from tgbot.screens.games import SCREENS, extras_of
from tgbot.screens.lobby import is_guest, live_buttons, menu_button
from tgbot.screens.menus import language_buttons
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Button, Rows, in_rows, plain
from tgbot.tables.homes import is_guided, is_side_table
from tgbot.tables.model import Presence

_MOST_ROWS = 4


def shared_row(scene: Scene) -> list[Button]:
    """Under a board that everyone sees. It has room for one more: what is needed most."""
    words, table, voice = scene.words, scene.table, scene.voice
    further = [*_wanted_now(scene), *live_buttons(scene)]
    lacks_hand = any(seat.playing and seat.user in table.unreachable for seat in table.seats)
    if lacks_hand and table.in_a_chat:
        # Translators: opens the private chat. This and the next share a row of three.
        further.append(voice.link("💬 " + words.say("Private"), voice.private_chat_url))
    glance = voice.button(
        "👁 " + (words.say("Hand") if further else words.say("My hand")), Glance(table.id)
    )
    unfolding = ShowOptions(table.id, not scene.shows_options)
    menu = menu_button(scene, None if table.in_a_chat else unfolding)
    return [glance, menu, *further[:1]]


def with_own_rows(scene: Scene, rows: Rows) -> Rows:
    """Under a private message. A newcomer's languages push the menu off a full keyboard."""
    rows = [row for row in rows if row]
    own = [menu_button(scene), *[*_wanted_now(scene), *_own_page(scene)][:1]]
    if not scene.offers_languages:
        return [*rows, own]
    has_room = len(rows) + 2 <= _MOST_ROWS
    return [*rows, own if has_room else [], language_buttons(scene.voice, at_table=True)]


def _own_page(scene: Scene) -> list[Button]:
    table = scene.table
    has_page = table.game in SCREENS and not is_guided(table.home)
    return live_buttons(scene) if has_page and table.seats[scene.reader or 0].playing else []


def _wanted_now(scene: Scene) -> list[Button]:
    table = scene.table
    if scene.reader is None:
        is_away = any(seat.presence is Presence.AWAY for seat in table.seats)
        return [come_back_button(scene)] * is_away + [_break(scene)] * bool(table.break_askers)
    may_agree = table.break_askers and table.seats[scene.reader].user not in table.break_askers
    return [_break(scene)] if may_agree else []


def agreeing(scene: Scene) -> Rows:
    """With a break or a stop that another player has asked for."""
    table = scene.table
    if scene.reader is None or not table.seats[scene.reader].playing:
        return []
    may_agree = table.stop_askers and table.seats[scene.reader].user not in table.stop_askers
    row = [*_wanted_now(scene), *([_stop(scene)] if may_agree else [])]
    return [row] if row else []


def _stop(scene: Scene) -> Button:
    return scene.voice.button("🛑 " + scene.words.say("Stop"), Stop(scene.table.id))


def come_back_button(scene: Scene) -> Button:
    # Translators: keep it to eight letters.
    label = "🙋 " + scene.words.say("I'm back")
    return scene.voice.button(label, ComeBack(scene.table.id), "primary")


def _break(scene: Scene) -> Button:
    # Translators: a pause in the game; keep it to eight letters.
    return scene.voice.button("☕ " + scene.words.say("Break"), Pause(scene.table.id, True))


def break_buttons(scene: Scene) -> list[Button]:
    """Where a clock runs."""
    table = scene.table
    can_rest = table.play is not None and table.turn_seconds and not table.on_break
    return [_break(scene)] if can_rest and not table.fixture else []


def go_on_button(scene: Scene) -> Button:
    label = "⏯ " + scene.words.say("End the break")
    return scene.voice.button(label, Pause(scene.table.id, False), "primary")


def inline_menu(scene: Scene) -> Rows:
    """No second message can be posted, so the board itself unfolds its menu until the next move."""
    words, table, button = scene.words, scene.table, scene.voice.button
    return [
        [_stop(scene), _leave(scene)],
        [*break_buttons(scene), button("📖 " + words.say("Rules"), Show("rules", table.game))],
        [button("💬 " + words.say("In private"), SendHand(table.id)), *_of_the_game(scene)],
    ]


def _of_the_game(scene: Scene) -> list[Button]:
    table = scene.table
    is_in_play = table.play is not None and not (table.on_break or is_guided(table.home))
    return extras_of(table.game).menu_buttons(scene) if is_in_play else []


def menu(scene: Scene) -> Rows:
    """The buttons that would crowd the board, or be pressed there by mistake."""
    words, table, button = scene.words, scene.table, scene.voice.button
    stop = button("🛑 " + words.say("Stop the game"), Stop(table.id), "danger")
    choices = [stop] * may_stop(scene) + [_leave(scene)] * (not table.solo) + break_buttons(scene)
    is_from_afar = scene.voice.in_group and is_side_table(table.home)
    choices += [] if is_from_afar else _of_the_game(scene)
    if scene.voice.in_group and table.play is not None:
        choices.append(button("💬 " + words.say("Send my hand"), SendHand(table.id)))
        choices += scene.voice.page_buttons(table.id)
    if scene.reader is not None and table.seats[scene.reader].hosts:
        choices += _hosts_buttons(scene)
    # The last comes to lie where ☰ was, under a finger that may tap again.
    choices.append(button("📖 " + words.say("Rules"), Show("rules", table.game, in_place=True)))
    return in_rows([*choices, board_button(scene)], 1)


def _leave(scene: Scene) -> Button:
    return scene.voice.button("🚪 " + scene.words.say("Leave"), Leave(scene.table.id))


def may_stop(scene: Scene) -> bool:
    return not scene.table.fixture and (scene.table.play is not None or not is_guest(scene))


def _hosts_buttons(scene: Scene) -> list[Button]:
    words, table, button = scene.words, scene.table, scene.voice.button
    buttons = [
        button(
            "🚫 " + words.say("Remove {name}", name=plain(scene.name(number))),
            Unseat(table.id, mark_of(table.id, seat.user)),
        )
        for number, seat in enumerate(table.seats)
        if seat.user and not seat.hosts and seat.presence is not Presence.LEFT
    ]
    if table.play is None:
        label = words.say("Withdraw the link") if table.invitation else words.say("Make a new link")
        buttons.append(button("🔗 " + label, SetLink(table.id, not table.invitation)))
    return buttons


def board_button(scene: Scene) -> Button:
    return scene.voice.button("⬇️ " + scene.words.say("Show the board"), PostBoard(scene.table.id))
