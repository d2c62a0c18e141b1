"""What a contest's opener alone is shown: her contests, the pupils' progress, and the report."""

from collections.abc import Sequence

from tgbot.i18n import _dates
from tgbot.i18n.direction import tidy_name
from tgbot.i18n.words import Words
from tgbot.reception.intents import EndContest, ShowContest
from tgbot.screens.contests.poster import counts, end_button, finishers
from tgbot.screens.contests.roster import roster
from tgbot.screens.games.practice import mistake_name, successes
from tgbot.screens.screen import Lines, Rows, Screen, Voice, bold, plain
from tgbot.tables.competitions.model import Competition, Entrant
from tgbot.tables.competitions.ranking import by_need, mistakes_of, progress_of

_MISTAKES_SHOWN = 5
_CONTESTS_LISTED = 10
_TITLE_LENGTH = 24
# Well within Telegram's 4,096, with a heading above and the marks of direction.
_PAGE_LENGTH = 3000


def _title(words: Words, contest: Competition, time_zone: str) -> str:
    day = _dates.written(words, _dates.date_at(contest.opened, time_zone))
    group = tidy_name(contest.title, _TITLE_LENGTH)
    return words.divided(words.name(group), day) if group else day


def own_contests(voice: Voice, contests: Sequence[Competition], time_zone: str) -> Screen:
    words = voice.words
    lines: Lines = ["🏫 " + bold(words.say("Your contests"))]
    buttons: Rows = []
    for number, contest in enumerate(contests[:_CONTESTS_LISTED], 1):
        count = f"{words.number(number)}) " if len(contests) > 1 else ""
        lines += ["", bold(count + _title(words, contest, time_zone))]
        if contest.closing:
            lines += [words.say("The contest is over."), finishers(words, contest.tally)]
            label = "📋 " + words.say("The report")
        else:
            lines.append(counts(words, contest.tally))
            label = "👀 " + words.say("Progress")
        end = voice.button(f"{count}🛑 " + words.say("End it"), EndContest(contest.id))
        ending = [] if contest.closing else [end]
        buttons.append([voice.button(count + label, ShowContest(contest.id)), *ending])
    return voice.screen(lines, buttons)


def progress(voice: Voice, contest: Competition, time_zone: str) -> list[Screen]:
    """Those who have done least come first."""
    words, deals = voice.words, contest.terms.deals
    top = ["👀 " + bold(words.say("Progress")), _title(words, contest, time_zone)]
    pupils = sorted(roster(words, contest), key=lambda each: len(each.answers.marks))
    rows = [
        f"{'✅' if contest.has_finished(each) else '⏳'} {words.name(each.name)}: "
        + words.say("{part} of {whole}", part=len(each.answers.marks), whole=deals)
        for each in pupils
    ]
    again = voice.button("🔄 " + words.say("Count again"), ShowContest(contest.id, in_place=True))
    buttons = [[again], [end_button(voice, contest)]]
    return _pages(voice, [*top, counts(words, contest.tally), "", *rows], buttons)


def report(voice: Voice, contest: Competition, time_zone: str) -> list[Screen]:
    words, pupils = voice.words, roster(voice.words, contest)
    parts = [
        "🏫 " + bold(words.say("The contest's report")),
        _title(words, contest, time_zone),
        finishers(words, contest.tally),
    ]
    in_need, others, idle = by_need(pupils)
    weak, strong = (
        (words.say("Need help: half right, or less"), words.say("More than half right"))
        if contest.terms.differences
        else (
            words.say("Need help: the closest number in half of the deals, or fewer"),
            words.say("The closest number in most deals"),
        )
    )
    for title, some in ((f"🆘 {bold(weak)}", in_need), (f"👍 {bold(strong)}", others)):
        paragraphs = [_pupil(words, contest, each) for each in some]
        parts += [f"\n{title}\n{paragraphs[0]}", *paragraphs[1:]] if some else []
    if idle:
        parts += ["", "💤 " + bold(words.say("Joined, but did no deal"))]
        parts += [words.name(each.name) for each in idle]
    if common := mistakes_of(pupils)[:_MISTAKES_SHOWN]:
        counted = (f"{mistake_name(words, name)}: {words.number(count)}" for name, count in common)
        parts.append("\n".join(("", bold(words.say("The commonest mistakes")), *counted)))
    return _pages(voice, parts, [])


def _pupil(words: Words, contest: Competition, pupil: Entrant) -> str:
    done, deals = progress_of(pupil), contest.terms.deals
    lines = ["", bold(words.name(pupil.name)), *successes(words, done)]
    if done.deals < deals:
        lines.append(
            "⏳ " + words.say("Deals done: {part} of {whole}", part=done.deals, whole=deals)
        )
    lines += [
        words.say("The usual mistake: {mistake}", mistake=mistake_name(words, name))
        for name, _ in mistakes_of([pupil])[:1]
    ]
    return "\n".join(lines)


def _pages(voice: Voice, parts: Sequence[str], last_buttons: Rows) -> list[Screen]:
    """No part is split between two messages."""
    pages: list[Lines] = [[]]
    room = _PAGE_LENGTH
    for part in parts:
        if (length := len(plain(part)) + 1) > room:
            pages.append([])
            room = _PAGE_LENGTH
        pages[-1].append(part)
        room -= length
    return [*map(voice.screen, pages[:-1]), voice.screen(pages[-1], last_buttons)]
