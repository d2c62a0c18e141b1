"""What the bot's owner is told: its status, and each trouble as it begins and ends."""

import html
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from tgbot.games import LESSON
from tgbot.health import Overview, Trouble, TroubleKind
from tgbot.i18n.words import Words, later
from tgbot.reception.intents import Show
from tgbot.screens.games import SCREENS
from tgbot.screens.screen import Lines, Screen, Voice, bold, duration
from tgbot.screens.titles import game_name

COMMAND, PURPOSE = "status", later("How the bot is doing")

_LONGEST_DETAIL = 300

# What is wrong and what to do; the command that helps, if there is one; and that it is over.
_TROUBLES: Mapping[TroubleKind, tuple[str, str, str]] = {
    TroubleKind.SET_ASIDE: (
        later("Tables set aside after a fault: {number}. They are kept, and the log says why."),
        "tgbot tables",
        later("No table is set aside any more."),
    ),
    TroubleKind.BUSY: (
        later(
            "I am turning new tables away, since Telegram lets me send no more messages. Games "
            "that have begun go on."
        ),
        "tgbot tables",
        later("New tables open again."),
    ),
    TroubleKind.DRAINING: (
        later("I am turning new tables away, as I was told to. This command ends that:"),
        "tgbot drain --off",
        later("New tables open again."),
    ),
    TroubleKind.BACKUP_FAILED: (
        later("The daily backup has failed. I keep trying. The reason:"),
        "",
        later("The daily backup no longer fails."),
    ),
    TroubleKind.DISK: (
        later("A disk is nearly full. Megabytes left: {number}. Free some space for this folder:"),
        "",
        later("The disk has enough space again."),
    ),
    TroubleKind.MEMORY_LOW: (
        later("Redis's memory is {number}% full. Raise this setting of Redis before play stops:"),
        "maxmemory",
        later("Redis has enough memory again."),
    ),
    TroubleKind.MEMORY_FULL: (
        later("Redis's memory is full, so no move can be saved. Raise this setting of Redis:"),
        "maxmemory",
        later("Redis saves moves again."),
    ),
    TroubleKind.NO_UPDATES: (
        later("What players send is not reaching me. Nobody loses a turn meanwhile."),
        "tgbot check",
        later("What players send reaches me again. The break: about {time}."),
    ),
    TroubleKind.TELEGRAM_AWAY: (
        later("I cannot reach Telegram. Nobody loses a turn meanwhile."),
        "tgbot check",
        later("I can reach Telegram again. The break: about {time}."),
    ),
    TroubleKind.REDIS_AWAY: (
        later("I cannot use Redis, where the games are kept, so they all wait."),
        "tgbot check",
        later("I can use Redis again. The break: about {time}."),
    ),
    TroubleKind.NOT_RUNNING: (
        later("I am not running."),
        "tgbot run",
        later("I am running again. The break: about {time}."),
    ),
}
_STATES = {
    "playing": later("in play"),
    "lobby": later("waiting to begin"),
    "paused": later("paused"),
    "set aside": later("set aside"),
}
_HOMES = {
    "group": later("in groups"),
    "link": later("by link"),
    "inline": later("in other chats"),
    "solo": later("alone"),
}


def how_to_become_one(words: Words, user: int) -> str:
    why = words.say(
        "That is only for whoever runs this bot. If you do, add this line to its settings and "
        "restart it:"
    )
    return f"{why}\n" + words.row(f"<code>TGBOT_OWNER={user}</code>")


def begun(voice: Voice, troubles: Sequence[Trouble]) -> Screen:
    lines = [line for each in troubles for line in trouble_lines(voice.words, each)]
    return voice.screen(lines, [[voice.button("📊 " + voice.words.say("Status"), Show("status"))]])


def ended(voice: Voice, trouble: Trouble) -> Screen:
    words = voice.words
    time = _roughly(words, trouble.until - trouble.since)
    return voice.screen(["🟢 " + words.say(_TROUBLES[trouble.kind][2], time=time)])


def trouble_lines(words: Words, trouble: Trouble) -> list[str]:
    what, command, _ = _TROUBLES[trouble.kind]
    quoted = html.escape(" ".join(trouble.detail.split())[:_LONGEST_DETAIL] or command, quote=False)
    said = words.say(what, number=trouble.number)
    if not what.endswith(":"):
        said += " " + words.say("To learn more, run this on the bot's computer:")
    return ["⚠️ " + said, words.row(f"<code>{quoted}</code>")]


def status(voice: Voice, seen: Overview) -> Screen:
    words, say = voice.words, voice.words.say
    troubles: Lines = [line for each in seen.troubles for line in trouble_lines(words, each)]
    lines: Lines = [
        "📊 " + bold(say("Status")),
        *(troubles or ["🟢 " + say("I know of no trouble.")]),
        "",
        bold(say("Open tables: {number}", number=seen.tables_by_state.total())),
        _parts(words, seen.tables_by_state, lambda state: _named(words, _STATES, state)),
        _parts(words, seen.tables_by_game, lambda game: _game(words, game)),
        _parts(words, seen.tables_by_where, lambda home: _named(words, _HOMES, home)),
        say("People playing: {number}", number=seen.people_playing),
        "",
        bold(say("Games finished today: {number}", number=seen.finished_today.total())),
        _parts(words, seen.finished_today, lambda game: _game(words, game)),
        bold(say("In seven days: {number}", number=seen.finished_in_7_days.total())),
        _parts(words, seen.finished_in_7_days, lambda game: _game(words, game)),
        "",
        *_machine(words, seen),
    ]
    again = voice.button("🔄 " + say("Refresh"), Show("status", in_place=True))
    return voice.screen(lines, [[again]])


def _machine(words: Words, seen: Overview) -> Lines:
    say, memory, backup = words.say, seen.redis_memory_used, seen.seconds_since_daily_backup
    return [
        say("Running copies of the bot: {number}", number=seen.workers),
        say("Messages waiting: {number}", number=seen.deliveries_owed),
        say("The longest wait: {time}", time=_roughly(words, seen.delivery_delay_seconds))
        if seen.delivery_delay_seconds >= 1
        else None,
        say("Telegram's allowance used: {number}%", number=round(100 * seen.allowance_used)),
        say("Redis's memory used: {number}%", number=round(100 * memory)) if memory else None,
        say("Chats and people blocked: {number}", number=seen.blocked),
        say("New tables are switched off.") if seen.draining else None,
        say("No daily backup has been made.")
        if backup is None
        else say("Since the last daily backup: {time}", time=_roughly(words, backup)),
    ]


def _parts(words: Words, counts: Counter[str], name: Callable[[str], str]) -> str | None:
    """One way to divide a total, on a line of its own."""
    parts = [f"{name(key)}: {words.number(count)}" for key, count in counts.most_common()]
    return f"• {words.series(parts)}" if parts else None


def _named(words: Words, names: Mapping[str, str], key: str) -> str:
    return words.say(names[key]) if key in names else words.say("other")


def _game(words: Words, game: str) -> str:
    if game == LESSON.name:
        return words.say("Lessons")
    return game_name(words, game) if game in SCREENS else words.say("other")


def _roughly(words: Words, seconds: float) -> str:
    unit = 3600 if seconds >= 2 * 3600 else 60 if seconds >= 120 else 1
    return duration(words, unit * round(seconds / unit))
