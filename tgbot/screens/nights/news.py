"""What a night announces in its group."""

from tgbot.i18n.words import Words
from tgbot.screens.nights import parts
from tgbot.screens.nights.parts import Names
from tgbot.screens.nights.poster import how_it_ended, medals, table_lines
from tgbot.screens.screen import Lines, Screen, Voice, bold, duration
from tgbot.screens.signs import NIGHT
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights import calendar, rounds
from tgbot.tables.competitions.nights.model import INTERVAL, Fate, Night
from tgbot.tables.ids import NOBODY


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
    best = parts.on_the_podium(names, competition)
    lines: Lines = [f"{NIGHT} " + bold(how_it_ended(words, night))]
    if best:
        lines = [
            f"{NIGHT} " + bold(words.say("{name} wins the game night!", name=best[0])),
            parts.heading(words, night).removeprefix(f"{NIGHT} "),
            "",
            *medals(best),
        ]
    if night.fate is Fate.PLAYED and (reason := _why_not_by_the_final(words, night)):
        lines += ["", reason]
    if night.weekly and night.fate is Fate.STOPPED:
        lines.append(words.say("It will not come round next week."))
    elif night.weekly and not calendar.comes_again(night):
        lines.append(words.say("That is the third time in a row, so the weekly night stops."))
    return voice.screen(lines)


def _why_not_by_the_final(words: Words, night: Night) -> str | None:
    if night.final is None:
        return words.say("Too few players were left to go on, so there is no final.")
    (heat,) = night.final.heats
    if not (heat.result and heat.result.places):
        return words.say("The final was not played out, so the standings decide.")
    if heat.result.absent or NOBODY in heat.players:
        return words.say("Computers win no medals, and whoever left the final is placed lower.")
    return None
