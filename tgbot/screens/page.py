"""A frame: all that the live page shows one person of a table."""

from typing import Literal

from msgspec import Struct

from tgbot.i18n.words import Words, later
from tgbot.reception import intents
from tgbot.screens import table as table_screens
from tgbot.screens import table_keys
from tgbot.screens.announcements import ending, result_buttons
from tgbot.screens.felt import Felt, Spot
from tgbot.screens.games import extras_of, screens_for
from tgbot.screens.lobby import another_table_button, lobby_on_page, seat_traits
from tgbot.screens.menus import language_buttons
from tgbot.screens.nights.own import cost_of_leaving
from tgbot.screens.scene import Scene
from tgbot.screens.screen import Button, Panel, plain
from tgbot.screens.titles import fixture_name, game_title
from tgbot.tables.homes import group_of, has_host
from tgbot.tables.model import OfGame, Presence

# What the page says by itself.
OWN_WORDS = {
    "connecting": later("Connecting…"),
    "offline": later(
        "I cannot reach the live table. I keep trying, and you can play on in the chat."
    ),
    "refused": later("This page cannot be used any longer. Open it again from the chat."),
    "crowded": later("You have too many pages open. Close one, or play in the chat."),
    "back": later("Back to the chat"),
    "close": later("Close"),
    "menu": later("Menu"),
    "sure": later("Are you sure?"),
    "clock": later("Time left"),
}


class Sitter(Struct):
    name: str
    computer: bool
    own: bool
    to_move: bool
    won: bool
    traits: str
    spot: Spot


class Frame(Struct, tag="table"):
    language: str
    right_to_left: bool
    title: str
    stage: Literal["lobby", "play", "over"]
    # Rises with each auction or round.
    page: int
    prompt: str
    sitters: list[Sitter]
    felt: Felt
    menu: list[Button]
    # Said when the page asks whether they are sure.
    caution: str
    # Seconds left for the move, and allowed.
    clock: tuple[float, float] | None = None
    # A computer's move, to be shown a moment after the frame before it.
    unfolds: bool = False


def frame(scene: Scene, hand: OfGame, night: Panel | None = None) -> Frame:
    """`night` is what the reader is to know of the game night that this table is part of."""
    words, table = scene.words, scene.table
    laid = _felt(scene, hand)
    if night and any(night.lines):
        told = scene.voice.screen(night.lines, night.buttons)
        laid.lines, laid.buttons = [*laid.lines, told.text], [*told.buttons, *laid.buttons]
    winners = table.result.winners if table.result else ()
    sitters = [
        Sitter(
            scene.names[number],
            computer=not seat.playing,
            own=number == scene.reader,
            to_move=number == table.awaited,
            won=number in winners,
            traits=words.series(seat_traits(scene, number)) if table.play is None else "",
            spot=laid.spots[number] if laid.spots else Spot(),
        )
        for number, seat in enumerate(table.seats)
    ]
    laid.spots = []
    if scene.offers_languages:
        laid.buttons = [*laid.buttons, language_buttons(scene.voice, at_table=True)]
    return Frame(
        words.language.code,
        words.language.right_to_left,
        plain(
            fixture_name(words, table.fixture) if table.fixture else game_title(words, table.game)
        ),
        "over" if table.ending else "lobby" if table.play is None else "play",
        table.stamp.page,
        _prompt(scene),
        sitters,
        laid,
        _menu(scene),
        cost_of_leaving(scene) or "",
    )


def _felt(scene: Scene, hand: OfGame) -> Felt:
    table, lay = scene.table, extras_of(scene.table.game).felt
    if table.ending:
        spots = lay(scene, table.play, None).spots if lay and table.result else []
        *again, review = result_buttons(scene)
        may_ask = scene.reader is not None or not (table.solo or has_host(table.home))
        buttons = again * may_ask + [review] * (scene.reader is not None)
        return _as_in_chat(scene, Panel(ending(scene), [buttons] if table.result else []), spots)
    if table.play is None:
        lobby = lobby_on_page(scene)
        return Felt([], lines=[lobby.text], buttons=lobby.buttons)
    if lay is None and hand is None:
        return _as_in_chat(scene, Panel(table_screens.game_board(scene).lines), [])
    if lay is None:
        return _as_in_chat(scene, table_screens.board_and_hand(scene, hand), [])
    is_away = scene.reader is not None and table.seats[scene.reader].presence is Presence.AWAY
    laid = lay(scene, table.play, None if is_away or table.on_break else hand)
    if is_away:
        laid.lines = [scene.words.say("A computer plays for you until you come back.")]
        laid.lines += filter(None, [cost_of_leaving(scene)])
        laid.buttons = [[table_keys.come_back_button(scene)]]
    if table.on_break:
        resting = table_screens.on_break(scene)
        laid.lines = [line for line in resting.lines if line]
        laid.buttons = resting.buttons if scene.reader is not None else []
    if scene.reader is None and group_of(table.home) and not table.fixture:
        laid.buttons = [*laid.buttons, [another_table_button(scene.voice, table.game)]]
    laid.lines += filter(None, (table_screens.stop_votes(scene), table_screens.break_votes(scene)))
    if not laid.earlier and table.latest is not None:
        summary = screens_for(table.game).summary(scene, table.play, table.latest)
        laid.earlier = [line for line in summary if line]
    return laid


def _as_in_chat(scene: Scene, panel: Panel, spots: list[Spot]) -> Felt:
    screen = scene.voice.screen(panel.lines, panel.buttons)
    return Felt(spots, lines=[screen.text], buttons=screen.buttons)


def _prompt(scene: Scene) -> str:
    words, awaited = scene.words, scene.table.awaited
    if awaited is None or scene.table.on_break:
        return ""
    if scene.awaits_reader and scene.table.seats[awaited].playing:
        return words.say("Your turn")
    return words.say("{name} is thinking…", name=scene.name(awaited))


def _menu(scene: Scene) -> list[Button]:
    """The page asks before it sends one that is styled as dangerous."""
    words, table, button = scene.words, scene.table, scene.voice.button
    menu = [button("📖 " + words.say("Rules"), intents.Show("rules", table.game))]
    if scene.reader is not None and not table.ending:
        menu += table_keys.break_buttons(scene)
        menu.append(button("🚪 " + words.say("Leave"), intents.Leave(table.id), "danger"))
        if table_keys.may_stop(scene):
            stop = intents.Stop(table.id)
            menu.append(button("🛑 " + words.say("Stop the game"), stop, "danger"))
    return menu + language_buttons(scene.voice, at_table=True)


def own_words(words: Words) -> dict[str, str]:
    return {name: plain(words.say(text)) for name, text in OWN_WORDS.items()}
