"""A table's board and hands: the game's own panels, and what the table adds to them."""

from tgbot.i18n.words import Prompt, Words, later
from tgbot.screens import notices, table_keys
from tgbot.screens.deadline import deadline_line
from tgbot.screens.games import extras_of, screens_for
from tgbot.screens.invitations import friends_button
from tgbot.screens.lobby import another_table_button, lobby, menu_button, waiting_for_players
from tgbot.screens.menus import language_buttons
from tgbot.screens.nights.own import way_back
from tgbot.screens.results import winners
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Lines, Panel, Screen, bold, folded
from tgbot.screens.table_keys import come_back_button
from tgbot.screens.titles import fixture_name, table_name
from tgbot.tables.homes import is_guided, lesson_of
from tgbot.tables.model import Ending, OfGame, Presence

ENDINGS = {
    Ending.FINISHED: later("The game is over."),
    Ending.STOPPED: later("This game was stopped."),
    Ending.DESERTED: later("Everyone has left, so the table is closed."),
    Ending.EXPIRED: later("Nobody played for a long time, so the table is closed."),
    Ending.CUT_SHORT: later("The contest is over."),
}


def why_it_ended(scene: Scene) -> str:
    words, table = scene.words, scene.table
    assert table.ending is not None
    if table.result and not lesson_of(table.home):
        return f"{words.say(ENDINGS[table.ending])} {winners(scene, table.result)}"
    if lesson_of(table.home) and table.ending in (Ending.STOPPED, Ending.DESERTED):
        # Translators: a child has stopped a lesson, and can go on with it later.
        return words.say("Stopped for now.")
    if table.fixture and table.ending is Ending.CUT_SHORT:
        return words.say(notices.NIGHT_IS_STOPPED)
    is_alone = table.solo and table.ending is Ending.DESERTED
    return words.say(notices.LEFT if is_alone else ENDINGS[table.ending])


def heading(scene: Scene) -> str:
    name, fixture = bold(table_name(scene.voice, scene.table)), scene.table.fixture
    return f"{fixture_name(scene.words, fixture)}\n{name}" if fixture else name


def board(scene: Scene, own_hand: OfGame = None, note: str | None = None) -> Screen:
    """In a private chat the board and the reader's hand share one message."""
    table = scene.table
    if lesson_of(table.home) and table.ending in (Ending.STOPPED, Ending.CUT_SHORT):
        # The message under it says why.
        return scene.voice.screen(game_board(scene).lines)
    if table.ending:
        return scene.voice.screen([heading(scene), why_it_ended(scene)])
    if table.play is None:
        return lobby(scene)
    if own_hand is not None:
        return _for_one_reader(scene, own_hand, note)
    panel = game_board(scene)
    # No announcement can be posted beside an inline message.
    news = [None if table.in_a_chat else stop_votes(scene), break_votes(scene), deserted(scene)]
    # Above the game's buttons, which so stay under the mover's finger.
    menu = table_keys.inline_menu(scene) if scene.shows_options and not table.in_a_chat else []
    return scene.voice.screen(
        [heading(scene), *panel.lines, *news], [*menu, *panel.buttons, table_keys.shared_row(scene)]
    )


def _for_one_reader(scene: Scene, own_hand: OfGame, note: str | None) -> Screen:
    both = board_and_hand(scene, own_hand)
    # A lesson's board has a heading of its own.
    title = None if lesson_of(scene.table.home) else heading(scene)
    return scene.voice.screen(
        [title, *both.lines, break_votes(scene), _unless_shown(note, both)],
        table_keys.with_own_rows(scene, both.buttons),
    )


def break_votes(scene: Scene) -> str | None:
    words, table = scene.words, scene.table
    if not table.break_askers:
        return None
    asked = words.say("{name} asks for a break.", name=scene.person(table.break_askers[0]))
    return f"☕ {asked} {votes_missing(words, table.break_votes_missing)}"


def on_break(scene: Scene) -> Panel:
    resting = scene.words.say("We are on a break, and the clock stands still.")
    return Panel(["", "☕ " + bold(resting)], [[table_keys.go_on_button(scene)]])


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
    night = Panel([]) if was_removed else way_back(scene)
    return scene.voice.screen([heading(scene), scene.words.say(why), *night.lines], night.buttons)


def _unless_shown(note: str | None, panel: Panel) -> str | None:
    """The answer to a typed move, without the lines that the screen has already."""
    shown = "\n".join(filter(None, panel.lines))
    fresh = [line for line in (note or "").split("\n") if line not in shown]
    return "\n".join(["", *fresh]) if fresh else None


def game_board(scene: Scene) -> Panel:
    """What matters most comes last, where it stays in view beside the buttons."""
    if scene.table.on_break:
        return on_break(scene)
    panel = screens_for(scene.table.game).board(scene, scene.table.play)
    return Panel([recap(scene), *panel.lines, _hurry(scene), _deadline(scene)], panel.buttons)


def board_and_hand(scene: Scene, own_hand: OfGame) -> Panel:
    table, panel = scene.table, game_board(scene)
    reader = scene.reader or 0
    if table.on_break:
        return panel
    if table.seats[reader].presence is Presence.AWAY:
        away = scene.words.say("A computer plays for you until you come back.")
        return Panel([*panel.lines, "", away], [[come_back_button(scene)]])
    own = screens_for(table.game).hand(scene, own_hand, table.seats[reader].hand_leaf)
    buttons = own.buttons or (panel.buttons if table.awaited == reader else [])
    guidance = extras_of(table.game).guidance
    if guidance and is_guided(table.home) and scene.awaits_reader:
        told = guidance(scene, table.seats[reader].hand_leaf)
        if told.buttons:
            # The guide asks a question, to which the board would give the answer away.
            return Panel(["", *told.lines], told.buttons)
        return Panel([*panel.lines, "", *own.lines, "", *told.lines], buttons)
    return Panel([*panel.lines, "", *own.lines], buttons)


def recap(scene: Scene) -> str | None:
    table = scene.table
    if own_way := extras_of(table.game).recap:
        lines = own_way(scene, table.play)
    elif table.latest is not None:
        lines = screens_for(table.game).summary(scene, table.play, table.latest)
    else:
        return None
    return folded(lines) if lines else None


def _hurry(scene: Scene) -> str | None:
    if not scene.table.hurried:
        return None
    return "⏩ " + scene.words.say("The round has run over its time, so turns are shorter now.")


def _deadline(scene: Scene) -> str | None:
    table = scene.table
    if table.turn_seconds and table.awaited is not None and table.seats[table.awaited].playing:
        return deadline_line(scene.words, table.turn_seconds, scene.counts_down)
    return None


def deserted(scene: Scene) -> str | None:
    if scene.table.fixture or any(seat.playing for seat in scene.table.seats):
        return None
    return "⏸ " + scene.words.say("The game is paused until someone comes back.")


def hand(scene: Scene, number: int, own: OfGame, note: str | None = None) -> Screen:
    words, table, seat = scene.words, scene.table, scene.table.seats[number]
    title: Lines = [heading(scene), ""]
    if table.ending:
        last = screens_for(table.game).hand(scene, own, seat.hand_leaf)
        return scene.voice.screen([*title, *last.lines, why_it_ended(scene)])
    if seat.presence is Presence.AWAY:
        away = words.say("A computer plays for you until you come back.")
        return scene.voice.screen([*title, away], [[come_back_button(scene)]])
    if scene.with_hand:
        return _for_one_reader(scene, own, note)
    if table.on_break:
        resting = on_break(scene)
        return scene.voice.screen([title[0], *resting.lines], resting.buttons)
    panel = screens_for(table.game).hand(scene, own, seat.hand_leaf)
    deadline = _deadline(scene) if any(isinstance(line, Prompt) for line in panel.lines) else None
    is_called = table.fixture and table.stamp.page == 1
    call = words.say("You are in the final! Play it in the group for all to see, or here.")
    lines = [
        *title,
        bold(call) if is_called else None,
        *panel.lines,
        deadline,
        _unless_shown(note, panel),
    ]
    languages = language_buttons(scene.voice, at_table=True) if scene.offers_languages else []
    page = scene.voice.page_buttons(table.id) if is_called else []
    return scene.voice.screen(lines, [*panel.buttons, languages or page])


def notice(scene: Scene) -> Screen:
    """What a group sees of a side table."""
    words, table = scene.words, scene.table
    if table.ending:
        return scene.voice.screen([heading(scene), why_it_ended(scene)])
    if table.play is None:
        return waiting_for_players(scene)
    playing = words.say(
        "Playing in private chats: {names}", names=scene.listing(range(len(table.seats)))
    )
    return scene.voice.screen([heading(scene), playing], [[menu_button(scene)]])


def actions(scene: Scene) -> Screen:
    lines = [heading(scene), scene.words.say("What would you like to do?")]
    return scene.voice.screen(lines, table_keys.menu(scene))


def place_taken(scene: Scene, offer: str = "") -> Screen:
    """`offer` is the game of which there is room at another table."""
    words = scene.words
    lines = [heading(scene), words.say("A table is already open here.")]
    friends = [] if scene.voice.in_group else [friends_button(scene.voice)]
    if offer:
        lines.append(words.say(notices.ANOTHER_TABLE))
    another = [another_table_button(scene.voice, offer)] if offer else []
    return scene.voice.screen(lines, [another, [table_keys.board_button(scene)], friends])
