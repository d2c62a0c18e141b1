"""A frame: all that the live page shows one person of a table."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tgbot.reception import intents
from tgbot.screens import invitations, table_keys
from tgbot.screens import table as table_screens
from tgbot.screens.announcements import result_buttons
from tgbot.screens.felt import Cue, Felt, Spot
from tgbot.screens.games import extras_of, screens_for
from tgbot.screens.lobby import another_table_button, lobby_on_page, options_on_page, seat_traits
from tgbot.screens.menus import language_buttons
from tgbot.screens.nights.own import cost_of_leaving
from tgbot.screens.results import winners
from tgbot.screens.scene import Scene
from tgbot.screens.screen import REMATCH, Button, Panel, Rows, Screen, bold, plain
from tgbot.screens.start_page import new_game_buttons
from tgbot.screens.titles import fixture_name, game_title
from tgbot.tables.homes import group_of, has_host
from tgbot.tables.ids import NOBODY
from tgbot.tables.model import OfGame, Presence, Seat


class Sitter(Struct):
    name: str
    computer: bool
    own: bool
    to_move: bool
    won: bool
    traits: str
    spot: Spot


class Frame(Struct, tag="table"):
    """A page from before an upgrade may still be open, so no field that it needs is changed."""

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
    # A move is pressed as this, followed by the move in JSON.
    moment: str
    languages: list[Button]
    # To a newcomer they are offered outside the menu too.
    offers_languages: bool
    # What a lobby has under ⚙️.
    options: Screen | None
    # With a cue, it is only a beat on the way to the frame that follows.
    cue: Cue | None = None
    # Seconds left for the move, and allowed.
    clock: tuple[float, float] | None = None
    # What a dangerous button of the menu would do, by its data.
    warnings: dict[str, str] = {}
    # Those of the felt's buttons that lead on through a game night. A review shows them too.
    onward: Rows = []


def frame(scene: Scene, hand: OfGame, sequel: Panel | None = None) -> Frame:
    """`sequel` is what the reader is to know of the table's game night, or of its rematch."""
    words, table = scene.words, scene.table
    laid = _felt(scene, hand)
    if sequel and any(sequel.lines):
        told = scene.voice.screen(sequel.lines, sequel.buttons)
        laid.lines, laid.buttons = [told.text, *laid.lines], [*told.buttons, *laid.buttons]
    won = table.result.winners if table.result else ()
    sitters = [
        Sitter(
            scene.names[number],
            computer=not seat.playing,
            own=number == scene.reader,
            to_move=number == table.awaited and not _stands_still(scene),
            won=number in won,
            traits=words.series(seat_traits(scene, number)) if table.play is None else "",
            spot=laid.spots[number] if laid.spots else Spot(),
        )
        for number, seat in enumerate(table.seats)
    ]
    title = fixture_name(words, table.fixture) if table.fixture else game_title(words, table.game)
    shown = Frame(
        words.language.code,
        words.language.right_to_left,
        plain(title),
        "over" if table.ending else "lobby" if table.play is None else "play",
        table.stamp.page,
        laid.prompt or _prompt(scene),
        sitters,
        replace(laid, spots=[], menu=[], prompt=""),
        _menu(scene, laid.menu),
        cost_of_leaving(scene) or "",
        scene.moment,
        language_buttons(scene.voice, at_table=True),
        scene.offers_languages,
        options_on_page(scene) if table.play is None and not table.ending else None,
        warnings=_warnings(scene),
        onward=sequel.buttons if sequel else [],
    )
    return _with_every_button_listed(shown) if scene.is_on_older_page else shown


def rematch_offer(scene: Scene, inviter: Seat | None) -> Panel | None:
    if scene.reader is None or inviter is None:
        return None
    offer = invitations.to_a_rematch(
        scene.words, scene.person(inviter.user or NOBODY, inviter.name)
    )
    return Panel([f"{REMATCH} {bold(offer)}"])


def who_is_invited(scene: Scene, invited: list[Seat]) -> Panel:
    words = scene.words
    names = words.listing([scene.person(seat.user or NOBODY, seat.name) for seat in invited])
    return Panel([f"{REMATCH} " + words.say("Invited to this rematch: {names}", names=names)])


def _with_every_button_listed(shown: Frame) -> Frame:
    """An older page knows of no buttons but the felt's and the menu's."""
    options = shown.options.buttons if shown.options else []
    buttons = [*options, *shown.felt.buttons, shown.languages * shown.offers_languages]
    felt = replace(shown.felt, buttons=buttons)
    return replace(shown, felt=felt, menu=shown.menu + shown.languages)


def _felt(scene: Scene, hand: OfGame) -> Felt:
    table = scene.table
    if table.ending:
        return _ended(scene)
    if table.play is None:
        lobby = lobby_on_page(scene)
        return Felt(status=screens_for(table.game).SIGN, lines=[lobby.text], buttons=lobby.buttons)
    laid = _in_play(scene, hand)
    news = (table_screens.stop_votes, table_screens.break_votes, table_screens.deserted)
    laid.lines = [*filter(None, (line(scene) for line in news)), *laid.lines]
    laid.buttons = [*table_keys.agreeing(scene), *laid.buttons]
    if scene.reader is None:
        laid.lines.append("👀 " + scene.words.say("You are only watching this game."))
    if scene.reader is None and group_of(table.home) and not table.fixture:
        laid.buttons = [*laid.buttons, [another_table_button(scene.voice, table.game)]]
    return laid


def _ended(scene: Scene) -> Felt:
    table, lay = scene.table, extras_of(scene.table.game).felt
    last = lay(scene, table.play, None) if lay and table.play is not None else Felt()
    laid = Felt(last.spots, earlier=last.earlier, latest=last.latest, legend=last.legend)
    if table.result is None:
        laid.lines = [table_screens.why_it_ended(scene)]
        laid.status, laid.buttons = "🛑", [new_game_buttons(scene.voice, table.game)]
        return laid
    *again, review = result_buttons(scene)
    may_ask = scene.reader is not None or not (table.solo or has_host(table.home))
    laid.status = bold(winners(scene, table.result))
    laid.lines = [
        scene.words.lines(screens_for(table.game).result(scene, table.play, table.result))
    ]
    laid.buttons = [again * may_ask + [review] * (scene.reader is not None)]
    return laid


def _in_play(scene: Scene, hand: OfGame) -> Felt:
    words, table, lay = scene.words, scene.table, extras_of(scene.table.game).felt
    if lay is None:
        watched = Panel(table_screens.game_board(scene).lines)
        panel = watched if hand is None else table_screens.board_and_hand(scene, hand)
        screen = scene.voice.screen(panel.lines, panel.buttons)
        return Felt(lines=[screen.text], buttons=screen.buttons)
    seat = None if scene.reader is None else table.seats[scene.reader]
    is_away = seat is not None and seat.presence is Presence.AWAY
    laid = lay(scene, table.play, None if is_away or table.on_break else hand)
    has_controls = laid.bidding or laid.working or (laid.holding and laid.holding.drafting)
    if has_controls and scene.is_on_older_page:
        own = screens_for(table.game).hand(scene, hand, 0)
        laid.holding, laid.lines, laid.buttons = None, [words.lines(own.lines)], own.buttons
    if seat and seat.missed_turns and not laid.working:
        late = words.say("Your time ran out. If it does again, a computer plays for you.")
        laid.lines = [f"⏰ {late}", *laid.lines]
    if is_away:
        laid.lines = [words.say("A computer plays for you until you come back.")]
        laid.lines += filter(None, [cost_of_leaving(scene)])
        laid.buttons = [[table_keys.come_back_button(scene)]]
    if table.on_break:
        resting = table_screens.on_break(scene)
        laid.lines = [line for line in resting.lines if line]
        laid.buttons = resting.buttons if seat else []
    if not (laid.earlier or laid.latest) and table.latest is not None:
        summary = screens_for(table.game).summary(scene, table.play, table.latest)
        laid.earlier = [line for line in summary if line]
    return laid


def _stands_still(scene: Scene) -> bool:
    return scene.table.on_break or bool(table_screens.deserted(scene))


def _prompt(scene: Scene) -> str:
    words, awaited = scene.words, scene.table.awaited
    if awaited is None or _stands_still(scene):
        return ""
    if scene.awaits_reader and scene.table.seats[awaited].playing:
        return words.say("Your turn")
    return words.say("{name} is thinking…", name=scene.name(awaited))


def _menu(scene: Scene, of_the_game: list[Button]) -> list[Button]:
    """The page asks before it sends one that is styled as dangerous."""
    words, table, button = scene.words, scene.table, scene.voice.button
    menu = [button("📖 " + words.say("Rules"), intents.Show("rules", table.game)), *of_the_game]
    if scene.reader is not None and not table.ending:
        menu += table_keys.break_buttons(scene)
        if not table.solo:
            menu.append(button("🚪 " + words.say("Leave"), intents.Leave(table.id), "danger"))
        if table_keys.may_stop(scene):
            stop = intents.Stop(table.id)
            menu.append(button("🛑 " + words.say("Stop the game"), stop, "danger"))
    return menu


def _warnings(scene: Scene) -> dict[str, str]:
    words, table = scene.words, scene.table
    if table.play is None or table.ending or scene.reader is None:
        return {}
    stopping = [words.say("The game will end with no result.")]
    if sum(seat.playing for seat in table.seats) > 1:
        stopping.append(words.say("The others may have to agree first."))
    leaving = words.say("You give up your seat. If others play on, a computer takes it.")
    return {
        intents.button_data(intents.Stop(table.id)): " ".join(stopping),
        intents.button_data(intents.Leave(table.id)): leaving,
    }
