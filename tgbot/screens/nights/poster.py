"""A night's own message in its group: first the sign-up, and then the standings."""

from tgbot.i18n.words import Words
from tgbot.reception.intents import BeginNight, EndNight, SetNight, ShowNight
from tgbot.screens import notices
from tgbot.screens.nights import parts
from tgbot.screens.nights.parts import Names
from tgbot.screens.screen import Button, Lines, Screen, Voice, bold, duration, folded
from tgbot.screens.settings import switch
from tgbot.screens.signs import MEDALS
from tgbot.screens.titles import house_rule, turn_time
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights import scoring
from tgbot.tables.competitions.nights.model import GRACE, HURRIED_TURN, Fate, Heat, Night, Word
from tgbot.tables.competitions.nights.rules import missing_entrants
from tgbot.tables.progress import usual_turn_length
from tgbot.tables.timing import MINUTE

# What is beyond these is folded away, so that the message fits a phone's screen.
_PLACES_IN_SIGHT, _TABLES_IN_SIGHT, _NAMES_IN_SIGHT = 8, 6, 20


def poster(voice: Voice, competition: Competition) -> Screen:
    words, night = voice.words, competition.night
    if competition.closing:
        lines = [
            parts.heading(words, night),
            how_it_ended(words, night),
            *medals(parts.on_the_podium(Names(words, competition), competition)),
        ]
        return voice.screen([*lines, *_standings(words, competition)])
    return (_under_way if night.rounds else _sign_up)(voice, competition)


def how_it_ended(words: Words, night: Night) -> str:
    match night.fate:
        case Fate.STOPPED if not night.rounds:
            return words.say("The game night is called off.")
        case Fate.STOPPED:
            return words.say(notices.NIGHT_IS_STOPPED)
        case Fate.TOO_FEW:
            return words.say("Too few have joined, so the game night is called off.")
        case Fate.MISSED:
            return words.say("Sorry, I could not begin the game night, so it is called off.")
    return words.say("The game night is over.")


def medals(best: list[str]) -> list[str]:
    return [f"{medal} {name}" for medal, name in zip(MEDALS, best, strict=False)]


def waiting_for_more(words: Words) -> str:
    return "⏳ " + words.say(
        "It is time to begin, but too few have joined. I wait {time} for more.",
        time=duration(words, GRACE),
    )


def _sign_up(voice: Voice, competition: Competition) -> Screen:
    words, night, button = voice.words, competition.night, voice.button
    missing = missing_entrants(competition)
    waits = "⏳ " + words.say("I am very busy just now, and will begin it as soon as I can.")
    lines = [
        parts.heading(words, night),
        parts.when(words, night),
        waiting_for_more(words) if missing and night.word is Word.SHORT else None,
        waits if night.is_held_up else None,
        folded(terms(words, night)),
        *_entrants(words, competition),
        notices.players_wanted(words, missing) if missing else None,
        "",
        "💡 " + words.say("🙋 opens our private chat, where you will play. So does this link:"),
        words.row(parts.link_to(voice, competition)),
    ]
    begin = button("▶️ " + words.say("Begin"), BeginNight(competition.id))
    options = button("⚙️ " + words.say("Options"), ShowNight(competition.id, "options", False))
    weekly = button(
        f"{switch(night.weekly)} " + words.say("Every week"),
        SetNight(competition.id, "weekly", "", int(not night.weekly)),
    )
    rows = [[parts.join_link(voice, competition)], [options, *[weekly] * bool(night.starts)]]
    return voice.screen(lines, [*rows, [] if missing else [begin]])


def terms(words: Words, night: Night) -> list[str]:
    turn = night.options.turn_seconds * usual_turn_length(night.game)
    return [
        words.count(
            "{n} round at small tables, and then a final of the best four.",
            "{n} rounds at small tables, and then a final of the best four.",
            night.round_count,
        ),
        words.say(
            "Points go by place: {most} for the first, none for the last, and even steps between.",
            most=scoring.FULL_POINTS,
        ),
        words.say(
            "Ties go to more wins, then to stronger opponents, then to whoever joined first."
        ),
        words.say("Whoever wins the final wins the night."),
        words.say("Someone absent gets no points, and is not seated again until they ask."),
        "⏱ " + words.say("Time for a move: {time}", time=turn_time(words, turn)),
        "⏩ " + _length(words, night),
        *("📜 " + house_rule(words, night.game, rule) for rule in night.options.rules),
    ]


def _length(words: Words, night: Night) -> str:
    return words.say(
        "A round has {length}. After that, a move has {time}.",
        length=duration(words, night.round_minutes * MINUTE),
        time=duration(words, HURRIED_TURN),
    )


def _entrants(words: Words, competition: Competition) -> Lines:
    names, entrants = Names(words, competition), competition.entrants
    if not entrants:
        return [words.say("Nobody has joined yet.")]
    listed = words.series(names.of(each.user) for each in entrants)
    return [
        "👥 " + bold(words.say("Joined: {number}", number=len(entrants))),
        listed if len(entrants) <= _NAMES_IN_SIGHT else folded([listed]),
    ]


def _under_way(voice: Voice, competition: Competition) -> Screen:
    words, night = voice.words, competition.night
    lines = [
        parts.heading(words, night),
        bold(parts.round_name(words, night)),
        *_tables(words, competition),
        *_standings(words, competition),
    ]
    join = [parts.join_link(voice, competition)] * (not night.final)
    return voice.screen(
        lines,
        [[*join, parts.progress_button(voice, competition.id)], [end_button(voice, competition)]],
    )


def end_button(voice: Voice, competition: Competition) -> Button:
    return voice.button("🛑 " + voice.words.say("End the game night"), EndNight(competition.id))


def _tables(words: Words, competition: Competition) -> Lines:
    night, names = competition.night, Names(words, competition)
    round_ = night.rounds[-1]
    if round_.is_final:
        in_private = words.say(
            "Another game has the board, so the final is played in private chats."
        )
        return [names.listing(round_.heats[0].players), None if round_.on_board else in_private]
    tables = table_lines(words, night, names, round_.heats)
    hurry = "⏩ " + words.say("The round has run over its time, so turns are shorter now.")
    return [
        hurry if round_.hurried and not round_.ended else None,
        *(tables if len(tables) <= _TABLES_IN_SIGHT else [folded(tables)]),
    ]


def table_lines(words: Words, night: Night, names: Names, heats: tuple[Heat, ...]) -> list[str]:
    def state(heat: Heat) -> str:
        if heat.result is None:
            return parts.how_far(words, night, heat.page)
        if not heat.result.places:
            return words.say("not played out, so a draw")
        if won := names.listing(scoring.winners_at(heat)):
            return f"🏆 {won}"
        if set(heat.result.winners) & set(heat.result.absent):
            return words.say("won by a computer")
        return words.say("no winner among its players")

    return [
        words.say("Table {number}: {state}", number=number, state=state(heat))
        for number, heat in enumerate(heats, 1)
    ]


def _standings(words: Words, competition: Competition) -> Lines:
    night, names = competition.night, Names(words, competition)
    if not any(heat.result for each in night.rounds for heat in each.heats):
        return []
    places = [
        f"{words.number(place)}) {names.of(score.entrant.user)}: {words.number(score.points)}"
        + " 💤" * score.entrant.resting
        for place, score in enumerate(scoring.standings(competition), 1)
    ]
    title = words.say("Points before the final") if night.final else words.say("Points so far")
    rest = places[_PLACES_IN_SIGHT:]
    return ["", bold(title), *places[:_PLACES_IN_SIGHT], folded(rest) if rest else None]
