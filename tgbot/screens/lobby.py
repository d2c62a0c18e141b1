"""The lobby's screen."""

from math import inf

from tgbot.games.interface import Style as Manner
from tgbot.games.interface import style_of
from tgbot.i18n.words import later
from tgbot.screens import invitations
from tgbot.screens.games import extras_of, screens_for
from tgbot.screens.intents import (
    AddComputer,
    Begin,
    Join,
    Leave,
    RemoveComputer,
    Show,
    ShowActions,
    TableClock,
    TableRule,
)
from tgbot.screens.scene import COMPUTER, Scene
from tgbot.screens.screen import Button, Lines, Rows, Screen, Style, Voice
from tgbot.screens.settings import TURN_CHOICES, switch
from tgbot.screens.titles import LEVELS, game_heading, house_rule, turn_time
from tgbot.tables.ids import TableId

_STYLES = {
    Manner.BOLD: later("bold"),
    Manner.THRIFTY: later("thrifty"),
    Manner.SLY: later("sly"),
}


def lobby(scene: Scene, with_seats: bool = True) -> Screen:
    words, table = scene.words, scene.table
    clock = turn_time(words, table.turn_seconds)
    options: Lines = ["📜 " + house_rule(words, table.game, rule) for rule in table.options.rules]
    options += [
        "👍 " + words.say("Recommended: {rule}", rule=house_rule(words, table.game, rule))
        for rule in extras_of(table.game).recommended
        if rule not in table.options.rules
    ]
    if not table.solo:
        options.insert(0, "⏱ " + words.say("Time for a move: {time}", time=clock))
    seats = [_seat(scene, seat) for seat in range(len(table.seats))]
    return scene.voice.screen(
        [
            game_heading(words, table.game) if with_seats else None,
            words.say(screens_for(table.game).PITCH),
            *(["", *seats] if with_seats else []),
            "" if options else None,
            *options,
            "",
            *_next_step(scene),
            *_link(scene),
        ],
        _buttons(scene),
    )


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
        advice = words.say("Begin when you are ready. A 🤖 button adds a computer player.")
    return ["💡 " + advice]


def _link(scene: Scene) -> Lines:
    words = scene.words
    if scene.table.invitation:
        advice = words.say("Whoever opens this link takes a seat:")
        return ["", "🔗 " + advice, words.row(invitations.link_of(scene))]
    if any(seat.hosts for seat in scene.table.seats):
        return ["", "🔗 " + words.say("The link is withdrawn.")]
    return []


def computer_buttons(voice: Voice, table_id: TableId) -> Rows:
    return [
        [
            voice.button(f"{COMPUTER} {voice.words.say(name)}", AddComputer(table_id, level))
            for level, name in LEVELS.items()
        ]
    ]


def join_button(voice: Voice, table_id: TableId, style: Style | None = None) -> Button:
    return voice.button("🙋 " + voice.words.say("Join"), Join(table_id), style)


def _buttons(scene: Scene) -> Rows:
    words, table, button = scene.words, scene.table, scene.voice.button
    join = join_button(scene.voice, table.id, "primary")
    leave = button("🚪 " + words.say("Leave"), Leave(table.id))
    # Translators: takes a computer player off the table.
    remove = button("🚫 " + words.say("Remove one"), RemoveComputer(table.id))
    rules = button("📖 " + words.say("Rules"), Show("rules", table.game))
    begin = button(
        "▶️ " + words.say("Begin"), Begin(table.id), None if table.missing_players else "success"
    )
    # Every key keeps its place however the table fills, so that a second tap lands on the first.
    by_link = any(seat.hosts for seat in table.seats)
    may_choose = not by_link or table.seats[scene.reader or 0].hosts
    return [
        [invitations.share_button(scene)] if table.invitation else [],
        [leave] if table.solo else [leave, menu_button(scene)] if by_link else [join, leave],
        *computer_buttons(scene.voice, table.id),
        *(_option_buttons(scene) if may_choose else ()),
        [remove, rules],
        scene.voice.page_buttons(table.id),
        [begin],
    ]


def menu_button(scene: Scene) -> Button:
    return scene.voice.button("☰ " + scene.words.say("Menu"), ShowActions(scene.table.id))


def _option_buttons(scene: Scene) -> Rows:
    """A group keeps its clock in its settings."""
    words, table, button = scene.words, scene.table, scene.voice.button
    rows = []
    for rule, (name, _) in screens_for(table.game).HOUSE_RULES.items():
        on = rule in table.options.rules
        label = f"{switch(on)} {words.say(name)}"
        rows.append([button(label, TableRule(table.id, rule, not on))])
    if not table.in_a_chat:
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
