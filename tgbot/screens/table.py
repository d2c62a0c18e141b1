"""A table's board and hands: the game's own panels, and what the table adds to them."""

from tgbot.i18n.words import Prompt, Words, later
from tgbot.reception.intents import (
    ComeBack,
    Glance,
    Leave,
    PostBoard,
    SendHand,
    SetLink,
    Show,
    Stop,
    Unseat,
    mark_of,
)
from tgbot.screens import notices
from tgbot.screens.deadline import deadline_line
from tgbot.screens.games import SCREENS, extras_of, screens_for
from tgbot.screens.invitations import friends_button
from tgbot.screens.lobby import is_guest, lobby, menu_button
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Button, Lines, Panel, Rows, Screen, bold, folded, in_rows, plain
from tgbot.screens.titles import table_name
from tgbot.tables.model import Ending, OfGame, Presence

ENDINGS = {
    Ending.FINISHED: later("The game is over."),
    Ending.STOPPED: later("This game was stopped."),
    Ending.DESERTED: later("Everyone has left, so the table is closed."),
    Ending.EXPIRED: later("Nobody played for a long time, so the table is closed."),
}


def heading(scene: Scene) -> str:
    return bold(table_name(scene.voice, scene.table))


def board(scene: Scene, own_hand: OfGame = None, note: str | None = None) -> Screen:
    """In a private chat the board and the reader's hand share one message."""
    words, table = scene.words, scene.table
    if table.ending:
        return scene.voice.screen([heading(scene), words.say(ENDINGS[table.ending])])
    if table.play is None:
        return lobby(scene)
    if own_hand is not None:
        both = board_and_hand(scene, own_hand)
        return scene.voice.screen(
            [*both.lines, _unless_shown(note, both)], [*both.buttons, *_own_buttons(scene)]
        )
    panel, absences = game_board(scene), _absences(scene)
    glance = scene.voice.button("👁 " + words.say("My hand"), Glance(table.id))
    others = (
        Panel([], [[glance, menu_button(scene)]]) if table.in_a_chat else _inline(scene, glance)
    )
    return scene.voice.screen(
        [*panel.lines, *absences.lines, *others.lines],
        [*panel.buttons, *others.buttons, scene.voice.page_buttons(table.id), *absences.buttons],
    )


def _inline(scene: Scene, glance: Button) -> Panel:
    """No second message can be posted, so this one has the menu's buttons and its news."""
    words, table, button = scene.words, scene.table, scene.voice.button
    private = button("💬 " + words.say("In private"), SendHand(table.id))
    menu = [
        button("🛑 " + words.say("Stop"), Stop(table.id)),
        button("🚪 " + words.say("Leave"), Leave(table.id)),
        button("📖 " + words.say("Rules"), Show("rules", table.game)),
    ]
    return Panel([stop_votes(scene)], [[glance, private], menu])


def stop_votes(scene: Scene) -> str | None:
    if not scene.table.stop_asked:
        return None
    asked = scene.words.say("Someone asks to stop the game.")
    return f"🛑 {asked} {votes_missing(scene.words, scene.table.stop_votes_missing)}"


def votes_missing(words: Words, missing: int) -> str:
    return words.count(
        "{n} more player must agree within a few minutes.",
        "{n} more players must agree within a few minutes.",
        missing,
    )


def on_the_page(scene: Scene) -> Screen:
    """It stays the same from move to move, and so costs no writes."""
    words, table = scene.words, scene.table
    return scene.voice.screen(
        [
            heading(scene),
            words.say("The game goes on at the live table. Close that to play here again."),
        ],
        [scene.voice.page_buttons(table.id), [menu_button(scene)] if table.in_a_chat else []],
    )


def left(scene: Scene, was_removed: bool) -> Screen:
    why = notices.REMOVED if was_removed else notices.LEFT
    return scene.voice.screen([heading(scene), scene.words.say(why)])


def _unless_shown(note: str | None, panel: Panel) -> str | None:
    """The answer to a typed move, without the lines that the screen has already."""
    shown = "\n".join(filter(None, panel.lines))
    fresh = [line for line in (note or "").split("\n") if line not in shown]
    return "\n".join(["", *fresh]) if fresh else None


def game_board(scene: Scene) -> Panel:
    """What matters most comes last, where it stays in view beside the buttons."""
    panel = screens_for(scene.table.game).board(scene, scene.table.play)
    return Panel([recap(scene), *panel.lines, _deadline(scene)], panel.buttons)


def board_and_hand(scene: Scene, own_hand: OfGame) -> Panel:
    table, panel = scene.table, game_board(scene)
    reader = scene.reader or 0
    if table.seats[reader].presence is Presence.AWAY:
        away = scene.words.say("A computer plays for you until you come back.")
        return Panel([*panel.lines, "", away], [[come_back_button(scene)]])
    own = screens_for(table.game).hand(scene, own_hand, table.seats[reader].hand_leaf)
    buttons = own.buttons or (panel.buttons if table.awaited == reader else [])
    return Panel([*panel.lines, "", *own.lines], buttons)


def _own_buttons(scene: Scene) -> Rows:
    has_page = scene.table.game in SCREENS and scene.table.seats[scene.reader or 0].playing
    return [[menu_button(scene)], scene.voice.page_buttons(scene.table.id) if has_page else []]


def recap(scene: Scene) -> str | None:
    table = scene.table
    if own_way := extras_of(table.game).recap:
        lines = own_way(scene, table.play)
    elif table.latest is not None:
        lines = screens_for(table.game).summary(scene, table.play, table.latest)
    else:
        return None
    return folded(lines) if lines else None


def _deadline(scene: Scene) -> str | None:
    table = scene.table
    if table.turn_seconds and table.awaited is not None and table.seats[table.awaited].playing:
        return deadline_line(scene.words, table.turn_seconds)
    return None


def _absences(scene: Scene) -> Panel:
    words, seats = scene.words, scene.table.seats
    panel = Panel([])
    if not any(seat.playing for seat in seats):
        panel.lines.append("⏸ " + words.say("The game is paused until someone comes back."))
    if any(seat.presence is Presence.AWAY for seat in seats):
        panel.buttons.append([come_back_button(scene)])
    lack_hands = any(seat.playing and seat.user in scene.table.unreachable for seat in seats)
    if lack_hands and scene.table.in_a_chat:
        panel.buttons.append([scene.voice.private_chat_button()])
    return panel


def come_back_button(scene: Scene) -> Button:
    return scene.voice.button(
        "🙋 " + scene.words.say("I am back"), ComeBack(scene.table.id), "primary"
    )


def hand(scene: Scene, number: int, own: OfGame, note: str | None = None) -> Screen:
    words, table, seat = scene.words, scene.table, scene.table.seats[number]
    title: Lines = [heading(scene), ""]
    if table.ending:
        last = screens_for(table.game).hand(scene, own, seat.hand_leaf)
        return scene.voice.screen([*title, *last.lines, words.say(ENDINGS[table.ending])])
    if seat.presence is Presence.AWAY:
        away = words.say("A computer plays for you until you come back.")
        return scene.voice.screen([*title, away], [[come_back_button(scene)]])
    if scene.with_hand:
        both = board_and_hand(scene, own)
        lines = [title[0], *both.lines, _unless_shown(note, both)]
        return scene.voice.screen(lines, [*both.buttons, *_own_buttons(scene)])
    panel = screens_for(table.game).hand(scene, own, seat.hand_leaf)
    deadline = _deadline(scene) if any(isinstance(line, Prompt) for line in panel.lines) else None
    lines = [*title, *panel.lines, deadline, _unless_shown(note, panel)]
    return scene.voice.screen(lines, panel.buttons)


def actions(scene: Scene) -> Screen:
    """The buttons that would crowd the board, or be pressed there by mistake."""
    words, table, button = scene.words, scene.table, scene.voice.button
    stop = button("🛑 " + words.say("Stop the game"), Stop(table.id), "danger")
    choices = [stop] if may_stop(scene) else []
    if not table.solo:
        choices.append(button("🚪 " + words.say("Leave"), Leave(table.id)))
    if scene.voice.in_group and table.play is not None:
        choices.append(button("💬 " + words.say("Send my hand"), SendHand(table.id)))
    if scene.reader is not None and table.seats[scene.reader].hosts:
        choices += _hosts_buttons(scene)
    # The last comes to lie where ☰ was, under a finger that may tap again.
    choices.append(button("📖 " + words.say("Rules"), Show("rules", table.game, in_place=True)))
    choices.append(_board_button(scene))
    return scene.voice.screen(
        [heading(scene), words.say("What would you like to do?")],
        in_rows(choices, 1),
    )


def may_stop(scene: Scene) -> bool:
    return scene.table.play is not None or not is_guest(scene)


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


def _board_button(scene: Scene) -> Button:
    return scene.voice.button("⬇️ " + scene.words.say("Show the board"), PostBoard(scene.table.id))


def place_taken(scene: Scene) -> Screen:
    words = scene.words
    lines = [heading(scene), words.say("A table is already open here.")]
    friends = [] if scene.voice.in_group else [friends_button(scene.voice)]
    return scene.voice.screen(lines, [[_board_button(scene)], friends])
