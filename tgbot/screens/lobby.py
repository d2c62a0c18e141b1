"""The lobby's screen."""

from math import inf

from tgbot.games.interface import Level, style_of
from tgbot.games.interface import Style as Manner
from tgbot.i18n.words import later
from tgbot.reception.intents import (
    AddComputer,
    AnotherTable,
    Begin,
    Intent,
    Join,
    Leave,
    RemoveComputer,
    Show,
    ShowActions,
    ShowOptions,
    TableClock,
    TableRule,
)
from tgbot.screens import invitations
from tgbot.screens.games import extras_of, screens_for
from tgbot.screens.menus import language_buttons, learn_button, learn_link
from tgbot.screens.results import outcome
from tgbot.screens.scene import COMPUTER, Scene
from tgbot.screens.screen import (
    LEARN,
    REMATCH,
    Button,
    Lines,
    Rows,
    Screen,
    Style,
    Voice,
    bold,
    folded,
    in_rows,
)
from tgbot.screens.settings import switch
from tgbot.screens.titles import LEVELS, game_heading, house_rule, turn_time
from tgbot.tables.homes import group_of, has_host
from tgbot.tables.ids import TableId
from tgbot.tables.preferences import TURN_CHOICES
from tgbot.tables.rematch import yet_to_come

_STYLES = {
    Manner.BOLD: later("bold"),
    Manner.THRIFTY: later("thrifty"),
    Manner.SLY: later("sly"),
}


def lobby(scene: Scene) -> Screen:
    words, table = scene.words, scene.table
    # A group's lobby may be brought up in private, among the reader's other tables.
    group = words.name(table.title) if table.title and not scene.voice.in_group else None
    seats = [_seat(scene, seat) for seat in range(len(table.seats))]
    lines = [
        *_last_result(scene),
        _call_to_rematch(scene),
        game_heading(words, table.game),
        group,
        words.say(screens_for(table.game).PITCH),
        "",
        *seats,
        *_terms(scene),
        *_next_step(scene),
        *_link(scene),
    ]
    return scene.voice.screen(lines, _buttons(scene))


def waiting_for_players(scene: Scene) -> Screen:
    """A side table's lobby, as its group sees it. Those who sit there begin it in private."""
    words, table, voice = scene.words, scene.table, scene.voice
    absent = [at for at, seat in enumerate(table.seats) if seat.user in table.unreachable]
    advice = words.say(
        "{names}: open our private chat, to play there.", names=scene.listing(absent)
    )
    lines = [
        _call_to_rematch(scene),
        game_heading(words, table.game),
        words.say("Another table, played in private chats. Join here, and begin there."),
        "",
        *(_seat(scene, seat) for seat in range(len(table.seats))),
        f"\n💬 {advice}" if absent else None,
    ]
    return voice.screen(lines, [[_join(scene)], [voice.private_chat_button()]])


def lobby_on_page(scene: Scene) -> Screen:
    """The page draws the seats itself, and has Leave and Rules in its menu."""
    table = scene.table
    pitch = scene.words.say(screens_for(table.game).PITCH)
    lines = [pitch, *_terms(scene, recommends=_has_options_on_page(scene))]
    if scene.reader is None:
        is_open_to_all = not (table.solo or has_host(table.home))
        return scene.voice.screen(lines, [[_join(scene)] if is_open_to_all else []])
    voice, computers = scene.voice, computer_buttons(scene.voice, table.id, f"+{COMPUTER}")[0]
    learn = [learn_link(voice, table.game)] * _is_for_a_novice(scene)
    rows = [[*_share(scene), *learn], _remove(scene), computers, [_begin(scene)]]
    return voice.screen([*lines, *_next_step(scene), *_link(scene)], rows)


def options_on_page(scene: Scene) -> Screen | None:
    if not _has_options_on_page(scene):
        return None
    words, table = scene.words, scene.table
    rules = [house_rule(words, table.game, rule) for rule in screens_for(table.game).HOUSE_RULES]
    return scene.voice.screen([*rules, _time_for_a_move(scene)], _option_buttons(scene))


def _has_options_on_page(scene: Scene) -> bool:
    return scene.reader is not None and not is_guest(scene)


def is_guest(scene: Scene) -> bool:
    table = scene.table
    return has_host(table.home) and (scene.reader is None or not table.seats[scene.reader].hosts)


def _last_result(scene: Scene) -> Lines:
    """Where the lobby has taken the result's place, perhaps before everyone has read it."""
    earlier = scene.earlier
    if earlier is None or earlier.table.result is None or scene.table.in_a_chat:
        return []
    result = outcome(earlier, earlier.table.result)
    return [folded([bold(scene.words.say("The last game")), *result])]


def _call_to_rematch(scene: Scene) -> str | None:
    """It comes first, since that is all that a notification shows."""
    if scene.earlier is None:
        return None
    absent = yet_to_come(scene.earlier.table.seats, scene.table.seats)
    names = scene.words.listing([scene.person(user, calls=True) for user in absent])
    return (
        f"{REMATCH} " + scene.words.say("{names}, one more game?", names=names) if names else None
    )


def _terms(scene: Scene, recommends: bool = True) -> Lines:
    words, table = scene.words, scene.table
    options: Lines = ["📜 " + house_rule(words, table.game, rule) for rule in table.options.rules]
    options += [
        "👍 " + words.say("Recommended, under ⚙️ — {rule}", rule=house_rule(words, table.game, rule))
        for rule in _recommended(scene)
        if recommends and rule not in table.options.rules
    ]
    options.insert(0, _time_for_a_move(scene))
    return ["" if any(options) else None, *options]


def _time_for_a_move(scene: Scene) -> str | None:
    words, table = scene.words, scene.table
    clock = turn_time(words, table.turn_seconds)
    return None if table.solo else "⏱ " + words.say("Time for a move: {time}", time=clock)


def _recommended(scene: Scene) -> list[str]:
    extras, seats = extras_of(scene.table.game), len(scene.table.seats)
    by_size = (rule for rule, least in extras.recommended_from.items() if seats >= least)
    return [*extras.recommended, *by_size]


def _seat(scene: Scene, number: int) -> str:
    if traits := seat_traits(scene, number):
        return scene.words.divided(scene.name(number), *traits)
    return f"👤 {scene.name(number)}"


def seat_traits(scene: Scene, number: int) -> list[str]:
    """A computer's level and style."""
    seat = scene.table.seats[number]
    style = [_STYLES[style_of(number)]] if extras_of(scene.table.game).has_styles else []
    return [scene.words.say(each) for each in (LEVELS[seat.level], *style) if seat.user is None]


def _next_step(scene: Scene) -> Lines:
    words = scene.words
    if missing := scene.table.missing_players:
        advice = words.count(
            "{n} more player is needed. Wait for a friend, or add a computer with 🤖.",
            "{n} more players are needed. Wait for friends, or add computers with 🤖.",
            missing,
        )
    elif scene.table.full:
        advice = words.say("The table is full. Begin when you are ready.")
    else:
        advice = words.say("Begin when you are ready.")
    is_offered = _is_for_a_novice(scene)
    offer = words.say("New to this game? Learn it in three minutes.")
    return ["", "💡 " + advice, f"{LEARN} {offer}" if is_offered else None]


def _is_for_a_novice(scene: Scene) -> bool:
    table, reader = scene.table, scene.reader
    readers = table.seats if reader is None else table.seats[reader : reader + 1]
    return any(seat.user in table.novices for seat in readers)


def _link(scene: Scene) -> Lines:
    words = scene.words
    if scene.table.invitation:
        advice = words.say("Whoever opens this link takes a seat:")
        return ["", "🔗 " + advice, words.row(invitations.link_of(scene))]
    if has_host(scene.table.home) and scene.reader is not None:
        return ["", "🔗 " + words.say("The link is withdrawn.")]
    return []


def computer_buttons(voice: Voice, table_id: TableId, sign: str = COMPUTER) -> Rows:
    return [
        [
            voice.button(f"{sign} {voice.words.say(name)}", AddComputer(table_id, level))
            for level, name in LEVELS.items()
        ]
    ]


def join_button(voice: Voice, table_id: TableId, style: Style | None = None) -> Button:
    return voice.button("🙋 " + voice.words.say("Join"), Join(table_id), style)


def _buttons(scene: Scene) -> Rows:
    """The last two rows keep their places, so that a second tap lands on the first."""
    words, table, button = scene.words, scene.table, scene.voice.button
    languages = language_buttons(scene.voice, at_table=True) if scene.offers_languages else []
    last = [*([] if languages else live_buttons(scene)), _begin(scene)]
    if scene.shows_options:
        join = [_join(scene)] if scene.reader is None else []
        return [join, *_setting_up(scene), [_back(scene)], last]
    rules = button("📖 " + words.say("Rules"), Show("rules", table.game))
    learn = [learn_button(scene.voice, table.game)] if _is_for_a_novice(scene) else []
    if scene.reader is None:
        first = [
            [_join(scene), button("🚪 " + words.say("Leave"), Leave(table.id))],
            [*learn, rules],
        ]
    else:
        first = [languages or _share(scene), [*(learn or [rules]), menu_button(scene)]]
    # Translators: seats a computer player.
    computer = button(f"{COMPUTER} " + words.say("Add one"), AddComputer(table.id, Level.MEDIUM))
    options = button("⚙️ " + words.say("Options"), ShowOptions(table.id, True))
    return [*first, [computer, options], last]


def live_buttons(scene: Scene) -> list[Button]:
    # Translators: opens the live table; keep it to eight letters.
    return scene.voice.page_buttons(scene.table.id, scene.words.say("Live"))


def _back(scene: Scene) -> Button:
    return scene.voice.button("⬅️ " + scene.words.say("Back"), ShowOptions(scene.table.id, False))


def another_table_button(voice: Voice, game: str) -> Button:
    label = f"{screens_for(game).SIGN} " + voice.words.say("Another table")
    return voice.button(label, AnotherTable(game), "primary")


def _join(scene: Scene) -> Button:
    if group_of(scene.table.home) and not scene.table.has_room:
        return another_table_button(scene.voice, scene.table.game)
    return join_button(scene.voice, scene.table.id, "primary")


def _share(scene: Scene) -> list[Button]:
    return [invitations.share_button(scene)] if scene.table.invitation else []


def _setting_up(scene: Scene) -> Rows:
    # Three to a row would be cut on a phone.
    computers = in_rows([*computer_buttons(scene.voice, scene.table.id)[0], *_remove(scene)], 2)
    return computers if is_guest(scene) else computers + _option_buttons(scene)


def _remove(scene: Scene) -> list[Button]:
    # Translators: takes a computer player off the table.
    label = "🚫 " + scene.words.say("Remove one")
    has_computer = any(seat.user is None for seat in scene.table.seats)
    return [scene.voice.button(label, RemoveComputer(scene.table.id))] * has_computer


def _begin(scene: Scene) -> Button:
    style: Style | None = None if scene.table.missing_players else "success"
    return scene.voice.button("▶️ " + scene.words.say("Begin"), Begin(scene.table.id), style)


def menu_button(scene: Scene, intent: Intent | None = None) -> Button:
    return scene.voice.button(
        "☰ " + scene.words.say("Menu"), intent or ShowActions(scene.table.id)
    )


def _option_buttons(scene: Scene) -> Rows:
    words, table, button = scene.words, scene.table, scene.voice.button
    rows = []
    for rule, (name, _) in screens_for(table.game).HOUSE_RULES.items():
        on = rule in table.options.rules
        label = f"{switch(on)} {words.say(name)}"
        rows.append([button(label, TableRule(table.id, rule, not on))])
    if not table.solo:
        now = table.options.turn_seconds or inf
        times = [seconds or inf for seconds in TURN_CHOICES]
        less = max((each for each in times if each < now), default=times[0])
        more = min((each for each in times if now < each < inf), default=0)
        rows.append(
            [
                button("⏱ " + words.say("Less time"), TableClock(table.id, less)),
                button("⏱ " + words.say("More time"), TableClock(table.id, more)),
            ]
        )
    return rows
