"""What a night announces in its group."""

from tgbot.screens.nights import parts
from tgbot.screens.nights.parts import Names
from tgbot.screens.nights.poster import how_it_ended, table_lines
from tgbot.screens.screen import MEDALS, NIGHT, Lines, Screen, Voice, bold, duration
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights import calendar, rounds, scoring
from tgbot.tables.competitions.nights.model import INTERVAL, Fate


def round_over(voice: Voice, competition: Competition, number: int) -> Screen:
    words, night, names = voice.words, competition.night, Names(voice.words, competition)
    lines: Lines = [
        f"{NIGHT} " + bold(words.say("Round {number} is over.", number=number)),
        *table_lines(words, night, names, night.rounds[number - 1].heats),
        "",
    ]
    is_latest = number == len(night.rounds) and not competition.closing
    if is_latest and rounds.can_go_on(competition):
        pause = duration(words, INTERVAL)
        if night.has_rounds_left:
            lines.append(words.say("The next round begins in {time}.", time=pause))
        else:
            best = names.listing(rounds.finalists(competition))
            lines.append(bold(words.say("In the final: {names}", names=best)))
    return voice.screen(lines)


def night_over(voice: Voice, competition: Competition) -> Screen:
    words, night, names = voice.words, competition.night, Names(voice.words, competition)
    best = [names.of(each.user) for each in scoring.podium(competition)]
    lines: Lines = [f"{NIGHT} " + bold(how_it_ended(words, night))]
    if best:
        lines = [
            f"{NIGHT} " + bold(words.say("{name} wins the game night!", name=best[0])),
            parts.heading(words, night).removeprefix(f"{NIGHT} "),
            "",
            *(f"{medal} {name}" for medal, name in zip(MEDALS, best, strict=False)),
        ]
    if night.fate is Fate.PLAYED and not night.rounds[-1].is_final:
        lines += ["", words.say("Too few players were left to go on, so there is no final.")]
    if night.weekly and night.fate is Fate.STOPPED:
        lines.append(words.say("It will not come round next week."))
    elif night.weekly and not calendar.comes_again(night):
        lines.append(words.say("That is the third time in a row, so the weekly night stops."))
    return voice.screen(lines)
