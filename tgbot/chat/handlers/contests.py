"""Opening a contest, its buttons, taking part in it, and finding it again."""

from tgbot.chat.handlers import lessons
from tgbot.chat.handlers.request import Request
from tgbot.i18n.reading import read_number
from tgbot.reception import intents
from tgbot.reception.callers import Sender
from tgbot.reception.limits import EDIT, MESSAGE
from tgbot.reception.outcomes import Refused
from tgbot.screens import notices
from tgbot.screens.contests import poster, report
from tgbot.screens.invitations import read_payload
from tgbot.screens.replies import Reply, done, refused, to_private_chat
from tgbot.tables.competitions import commands
from tgbot.tables.competitions.model import MOST_DEALS, CompetitionFault, Contest
from tgbot.tables.ids import TableId

Press = (
    intents.SetContest
    | intents.OpenToAll
    | intents.CountContest
    | intents.ShowContest
    | intents.TakePart
)


async def open_contest(request: Request, argument: str = "") -> Reply:
    deals = read_number(argument) if argument else Contest().deals
    if request.caller.sender is not Sender.PERSON:
        return refused(notices.USE_THE_BUTTON)
    if not isinstance(deals, int) or not 1 <= deals <= MOST_DEALS:
        return refused(notices.CONTEST_SIZES)
    return request.reply_to(await request.reception.contests.open(request.caller, deals))


async def follow_link(request: Request, payload: str) -> Reply:
    return await _take_part(request, *read_payload(payload, poster.PAYLOAD_SIGN))


async def handle_press(request: Request, intent: Press) -> Reply:
    match intent:
        case intents.TakePart(contest_id):
            return await _take_part(request, contest_id)
        case intents.ShowContest(contest_id, in_place):
            return await show_results(request, contest_id, in_place)
        case intents.CountContest(contest_id):
            return await _count(request, contest_id, notices.CONTEST_IS_OVER)
        case intents.OpenToAll(on=on):
            chosen: commands.FromPeople = commands.OpenToAll(on)
        case intents.SetContest(deals=0, differences=differences):
            chosen = commands.Configure(differences=differences)
        case intents.SetContest(deals=deals):
            chosen = commands.Configure(deals)
    outcome = await request.reception.contests.execute(request.caller, intent.contest, chosen, EDIT)
    return request.reply_to(outcome) if isinstance(outcome, Refused) else done(notices.SAVED)


async def _take_part(request: Request, contest_id: TableId, code: str | None = None) -> Reply:
    caller, reception = request.caller, request.reception
    contest = await reception.contests.enter(caller, contest_id, code)
    if isinstance(contest, Refused):
        return lessons.worded(request, contest)
    if not caller.in_private:
        return to_private_chat(done(notices.ALONE_IN_PRIVATE), poster.payload_of(contest))
    entrant = contest.entrant(caller.user)
    assert entrant is not None
    language = await reception.profiles.own_language(caller, contest.language)
    told = poster.who_sees((await request.voice(language)).words, contest)
    outcome = await reception.lessons.take_part(caller, contest, entrant.table, told)
    await reception.contests.catch_up(contest_id, entrant.table)
    return lessons.worded(request, outcome)


async def show_results(request: Request, contest_id: TableId, in_place: bool = False) -> Reply:
    caller, reception = request.caller, request.reception
    contest = await reception.contests.results(caller, contest_id)
    if isinstance(contest, Refused):
        if contest.reason is CompetitionFault.OPENER_ONLY and request.pressed:
            return await _count(request, contest_id, notices.OPENER_ONLY)
        return request.reply_to(contest)
    if not caller.in_private:
        return to_private_chat(done(notices.ALONE_IN_PRIVATE), poster.REPORT_PAYLOAD + contest_id)
    if contest.closing:
        reception.gate.charge(caller, MESSAGE)
        await request.answering.letters.post_report(request.place, contest, is_asked_for=True)
        return Reply()
    pages = report.progress(await request.voice(), contest, reception.timing.time_zone)
    for number, page in enumerate(pages):
        subject = f"progress:{contest_id}:{number}"
        await request.show(subject, page, in_place=in_place and len(pages) == 1)
    return Reply()


async def _count(request: Request, contest_id: TableId, when_over: str) -> Reply:
    contest = await request.reception.contests.foresee(request.caller, contest_id, commands.Look())
    if not isinstance(contest, Refused):
        return Reply(lambda words: poster.counts(words, contest.tally))
    is_over = contest.reason is CompetitionFault.OVER
    return refused(when_over) if is_over else request.reply_to(contest)


async def list_own(request: Request) -> bool:
    """The contests that the caller has opened. False if there is none."""
    own = await request.reception.contests.opened_by(request.caller)
    if own:
        screen = report.own_contests(await request.voice(), own, request.reception.timing.time_zone)
        await request.show(f"contests:{request.caller.user}", screen, alone=True)
    return bool(own)


async def bring_up(request: Request) -> Reply | None:
    """For /board in a group's chat or topic that has no table. None if it has no contest either."""
    caller, contests = request.caller, request.reception.contests
    if here := await contests.here(caller):
        outcome = await contests.execute(caller, here.competition.id, commands.Repost(), MESSAGE)
        return request.reply_to(outcome if isinstance(outcome, Refused) else None)
    return Reply() if await list_own(request) else None
