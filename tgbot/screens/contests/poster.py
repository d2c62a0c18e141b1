"""A contest's own message, and the result that its group is told."""

from tgbot.i18n.words import Words
from tgbot.reception.intents import EndContest, OpenToAll, SetContest, ShowContest, TakePart
from tgbot.screens.contests.roster import roster
from tgbot.screens.screen import Button, Lines, Rows, Screen, Voice, bold
from tgbot.screens.settings import switch
from tgbot.screens.signs import MEDALS
from tgbot.tables.competitions.model import Competition, Tally
from tgbot.tables.competitions.ranking import best_of

PAYLOAD_SIGN = "c"
REPORT_PAYLOAD = "report"

_DEAL_CHOICES = (3, 5, 10)
_MOST_NAMED = 30


def payload_of(contest: Competition) -> str:
    return f"{PAYLOAD_SIGN}{contest.id}{contest.code}"


def heading(words: Words) -> str:
    return "🏫 " + bold(words.say("Contest"))


def who_sees(words: Words, contest: Competition) -> str:
    name = words.name(contest.opener_name or words.say("Player"))
    if contest.place.private:
        return "👁 " + words.say("{name} will see your name and all your results.", name=name)
    return "👁 " + words.say(
        "{name} will see your name and all your results. The group sees only the best few.",
        name=name,
    )


def counts(words: Words, tally: Tally) -> str:
    if not tally.joined:
        return words.say("Nobody has joined yet.")
    return words.say("Finished so far: {part} of {whole}", part=tally.finished, whole=tally.joined)


def finishers(words: Words, tally: Tally) -> str:
    if not tally.joined:
        return words.say("Nobody took part.")
    return words.say("Finished: {part} of {whole}", part=tally.finished, whole=tally.joined)


def end_button(voice: Voice, contest: Competition) -> Button:
    return voice.button("🛑 " + voice.words.say("End the contest"), EndContest(contest.id))


def _report_button(voice: Voice, contest: Competition) -> Rows:
    label = "📋 " + voice.words.say("The opener's report")
    return [[voice.button(label, ShowContest(contest.id))]] if contest.opener else []


def poster(voice: Voice, contest: Competition) -> Screen:
    words, button = voice.words, voice.button
    if contest.closing:
        lines: Lines = [heading(words), words.say("The contest is over.")]
        return voice.screen(lines, [] if voice.in_group else _report_button(voice, contest))
    link, programme = voice.start_link(payload_of(contest)), contest.terms
    differences = f"{switch(programme.differences)} " + words.say("Work out the differences")
    tally = contest.poster.tally
    lines = [
        heading(words),
        words.say("It was ended by mistake, and goes on.") if contest.times_ended else None,
        words.count(
            "The same {n} deal for everyone, each at their own pace.",
            "The same {n} deals for everyone, each at their own pace.",
            programme.deals,
        ),
        differences,
        who_sees(words, contest),
        "",
        words.row(link),
        counts(words, tally) if tally.joined else None,
    ]
    sizes = [
        button(
            words.count("{n} deal", "{n} deals", deals),
            SetContest(contest.id, deals),
            "primary" if deals == programme.deals else None,
        )
        for deals in _DEAL_CHOICES
    ]
    choices = [sizes, [button(differences, SetContest(contest.id, 0, not programme.differences))]]
    share = voice.share(words.say("Share the link"), link, words.say("Come and play with me!"))
    progress = button("👀 " + words.say("Progress"), ShowContest(contest.id))
    outsiders = button(
        f"{switch(contest.open_to_all)} " + words.say("Admit people from outside"),
        OpenToAll(contest.id, not contest.open_to_all),
    )
    return voice.screen(
        lines,
        [
            [button("🙋 " + words.say("Take part"), TakePart(contest.id))],
            [share] if contest.open_to_all or not voice.in_group else [],
            *([[progress]] if tally.joined else choices),
            [outsiders] if voice.in_group else [],
            [end_button(voice, contest)],
        ],
    )


def results(voice: Voice, contest: Competition) -> Screen:
    words, best = voice.words, best_of(contest, roster(voice.words, contest))
    lines: Lines = [
        "🏫 " + bold(words.say("The contest is over.")),
        finishers(words, contest.tally),
    ]
    if best:
        order = (
            words.say("The best, by right answers and then by how close they came:")
            if contest.terms.differences
            else words.say("The best, by how close they came:")
        )
        lines += ["", bold(order)]
        lines += [
            f"{MEDALS[place - 1]} {words.name(each.name)}" for place, each in best[:_MOST_NAMED]
        ]
    if more := len(best[_MOST_NAMED:]):
        lines.append(words.say("Others who did as well: {number}", number=more))
    return voice.screen(lines, _report_button(voice, contest))
