"""A contest's message, and its opener's report."""

import csv
import io
from collections.abc import Sequence

from babel.numbers import get_decimal_symbol

from tgbot.games.lessons import Progress
from tgbot.i18n.words import Words
from tgbot.reception.intents import CountContest, EndContest, SetContest
from tgbot.screens.games.practice import mistake_name
from tgbot.screens.names import Named, told_apart, whole_name
from tgbot.screens.screen import Lines, Screen, Voice, bold, in_rows
from tgbot.screens.settings import switch
from tgbot.tables.contests import Contest, Pupil, best_of, mistakes_of, ranked

PAYLOAD_SIGN = "c"

_DEAL_CHOICES = (3, 5, 10)
_PUPILS_TO_A_MESSAGE = 20
_MOST_NAMED = 15
_MISTAKES_SHOWN = 5


def heading(words: Words) -> str:
    return "🏫 " + bold(words.say("Contest"))


def who_sees(words: Words, contest: Contest) -> str:
    name = words.name(contest.opener_name or words.say("Player"))
    if contest.place.private:
        return "👁 " + words.say("{name} will see your name and all your results.", name=name)
    return "👁 " + words.say(
        "{name} will see your name and all your results. The group sees only the best few.",
        name=name,
    )


def counts(words: Words, joined: int, finished: int) -> str:
    return words.say("Finished so far: {part} of {whole}", part=finished, whole=joined)


def open_contest(voice: Voice, contest: Contest, joined: int, finished: int) -> Screen:
    words, button = voice.words, voice.button
    link = voice.start_link(f"{PAYLOAD_SIGN}{contest.id}{contest.code}")
    differences = f"{switch(contest.differences)} " + words.say("Work out the differences")
    lines: Lines = [
        heading(words),
        words.count(
            "The same {n} deal for everyone, each at their own pace.",
            "The same {n} deals for everyone, each at their own pace.",
            contest.deals,
        ),
        differences,
        who_sees(words, contest),
        "",
        words.row(link),
        counts(words, joined, finished) if joined else None,
    ]
    sizes = [
        button(
            words.count("{n} deal", "{n} deals", deals),
            SetContest(contest.id, deals),
            "primary" if deals == contest.deals else None,
        )
        for deals in _DEAL_CHOICES
    ]
    choices = [sizes, [button(differences, SetContest(contest.id, 0, not contest.differences))]]
    return voice.screen(
        lines,
        [
            [voice.link("🙋 " + words.say("Take part"), link)],
            [voice.share(words.say("Share the link"), link, words.say("Come and play with me!"))],
            *(
                [[button("🔄 " + words.say("Count again"), CountContest(contest.id))]]
                if joined
                else choices
            ),
            [button("🛑 " + words.say("End the contest"), EndContest(contest.id))],
        ],
    )


def closed(voice: Voice) -> Screen:
    return voice.screen([heading(voice.words), voice.words.say("The contest is over.")])


def results(voice: Voice, contest: Contest, pupils: Sequence[Pupil]) -> Screen:
    words, best = voice.words, best_of(contest, pupils)[:_MOST_NAMED]
    finished = sum(len(pupil.marks) == contest.deals for pupil in pupils)
    names = _names(words, best)
    lines: Lines = [
        heading(words),
        words.say("The contest is over."),
        words.say("Finished: {part} of {whole}", part=finished, whole=len(pupils)),
    ]
    if best:
        lines += ["", bold(words.say("The best, by distance beyond the closest number:"))]
        lines += [
            f"🏅 {words.name(name)}: {words.number(each.score)}"
            for each, name in zip(best, names, strict=True)
        ]
    lines += ["", words.say("Whoever opened it gets the full report in private.")]
    return voice.screen(lines, [[voice.private_chat_button(voice.start_link("report"))]])


def report(voice: Voice, contest: Contest, pupils: Sequence[Pupil]) -> list[Screen]:
    words, in_order = voice.words, ranked(pupils)
    lines: Lines = [
        "🏫 " + bold(words.say("The contest's report")),
        words.say("📏 distance beyond the best · 🌟 closest found · ✏️ right at the first try"),
    ]
    if common := mistakes_of(pupils)[:_MISTAKES_SHOWN]:
        lines += ["", bold(words.say("The commonest mistakes"))]
        lines += [f"{mistake_name(words, name)}: {words.number(count)}" for name, count in common]
    if not pupils:
        lines.append(words.say("Nobody took part."))
    names = _names(words, in_order)
    rows = [_pupil(words, contest, *each) for each in zip(names, in_order, strict=True)]
    first, *more = in_rows(rows, _PUPILS_TO_A_MESSAGE) or [[]]
    return [voice.screen([*lines, "", *first]), *map(voice.screen, more)]


def _names(words: Words, pupils: Sequence[Pupil]) -> tuple[str, ...]:
    """Uncut, for a teacher who has a register to go by."""
    return told_apart([Named(each.user, whole_name(words, each.name)) for each in pupils])


def _pupil(words: Words, contest: Contest, name: str, pupil: Pupil) -> str:
    progress = Progress.of(pupil.marks)
    parts = [f"📏 {words.number(pupil.score)}", f"🌟 {words.number(progress.closest)}"]
    parts += [f"✏️ {words.number(progress.right)}"] * contest.differences
    if progress.deals < contest.deals:
        parts.append(words.say("did {part} of {whole}", part=progress.deals, whole=contest.deals))
    parts += [mistake_name(words, name) for name, _ in mistakes_of([pupil])[:1]]
    return f"{words.name(name)}: {words.divided(*parts)}"


def spreadsheet(words: Words, contest: Contest, pupils: Sequence[Pupil]) -> str:
    """Excel needs the byte-order mark, and a semicolon where the decimal sign is a comma."""
    file, in_order = io.StringIO(), ranked(pupils)
    sheet = csv.writer(
        file, delimiter=";" if get_decimal_symbol(words.language.code) == "," else ","
    )
    sheet.writerow(
        [
            words.say("Name"),
            words.say("Deals done"),
            words.say("Distance beyond the best"),
            words.say("Closest"),
            words.say("Right at once"),
            words.say("Mistakes"),
            *(words.say("Deal {number}", number=number + 1) for number in range(contest.deals)),
        ]
    )
    for name, pupil in zip(_names(words, in_order), in_order, strict=True):
        progress = Progress.of(pupil.marks)
        mistakes = [
            f"{mistake_name(words, each)} ({count})" for each, count in mistakes_of([pupil])
        ]
        right = progress.right if contest.differences else ""
        beyond = [mark.beyond for mark in pupil.marks] + [""] * (contest.deals - progress.deals)
        sheet.writerow(
            [
                _as_text(name),
                progress.deals,
                pupil.score,
                progress.closest,
                right,
                words.series(mistakes),
                *beyond,
            ]
        )
    return "\ufeff" + file.getvalue()


def _as_text(name: str) -> str:
    """Excel would run "=1+1", and turn "007" or "May 1" into something else."""
    is_plain = name[0].isalpha() and not any(map(str.isdigit, name)) and not set(name) & set("=;,")
    return name if is_plain and name.upper() not in ("TRUE", "FALSE") else f"'{name}"
