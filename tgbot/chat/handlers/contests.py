"""Opening a contest, taking part in it, and ending it."""

from hmac import compare_digest

from msgspec.structs import replace

from tgbot.chat.handlers import lessons
from tgbot.chat.handlers.at_table import new_invitation
from tgbot.chat.handlers.request import Reply, Request, Sender, done, refused, to_private_chat
from tgbot.chat.handlers.table_ids import own_table_id
from tgbot.chat.limits import EDIT, MESSAGE
from tgbot.games.interface import Refusal
from tgbot.games.lessons import Plan
from tgbot.hosting.runner import new_table_id
from tgbot.i18n.reading import read_number
from tgbot.screens import contests as screens
from tgbot.screens import intents, notices
from tgbot.screens.invitations import read_payload
from tgbot.store.contests import Held
from tgbot.tables.commands import Role
from tgbot.tables.contests import MOST_DEALS, Contest, Pupil
from tgbot.tables.ids import TableId, private_chat_of
from tgbot.tables.timing import DAY

_LIFE = 7 * DAY
# No report is ever dropped, so whoever never takes theirs cannot go on opening contests.
_MOST_LETTERS_WAITING = 100


async def open_contest(request: Request, argument: str = "") -> Reply:
    front, deals = request.front, read_number(argument) if argument else 5
    if request.sender is not Sender.PERSON:
        return refused(notices.USE_THE_BUTTON)
    if not isinstance(deals, int) or not 1 <= deals <= MOST_DEALS:
        return refused(notices.CONTEST_SIZES)
    if await front.store.mail.count(private_chat_of(request.user)) >= _MOST_LETTERS_WAITING:
        return to_private_chat(front, refused(notices.REPORTS_WAIT), "report")
    request.charge(MESSAGE)
    if fault := await front.store.controls.admit():
        front.metrics.turned_away(fault)
        return refused(Refusal(fault))
    contest = Contest(
        id=new_table_id(),
        code=new_invitation(),
        opener=request.user,
        opener_name=request.name,
        place=request.place,
        language=await request.chat_language(),
        seed=front.new_seed(),
        closes=front.now() + _LIFE,
        deals=deals,
    )
    return Reply() if await front.store.contests.open(contest) else refused(notices.CONTEST_IS_OPEN)


async def take_part(request: Request, payload: str) -> Reply:
    store, (contest_id, code) = request.front.store, read_payload(payload, screens.PAYLOAD_SIGN)
    held = await store.contests.read(contest_id)
    if (
        not held
        or held.ended
        or not compare_digest(code.encode(errors="replace"), held.contest.code.encode())
    ):
        return refused(notices.CONTEST_IS_OVER)
    table_id = own_table_id(await store.learners.secret(), f"{contest_id} {request.user}")
    if not await store.contests.join(contest_id, request.user, Pupil(request.name, table_id)):
        return refused(notices.CONTEST_IS_FULL)
    # Only now can its settings no longer change.
    contest = (await store.contests.read(contest_id) or held).contest
    plan = Plan(
        kind="contest", deals=contest.deals, differences=contest.differences, contest=contest.id
    )
    told = screens.who_sees((await request.voice()).words, contest)
    return await lessons.open_once(
        request, table_id, plan, contest.seed, notices.CONTEST_IS_DONE, told
    )


async def handle_press(
    request: Request, intent: intents.SetContest | intents.CountContest
) -> Reply:
    held = await _here(request, intent.contest)
    if held is None:
        return refused(notices.CONTEST_IS_OVER)
    if isinstance(intent, intents.CountContest):
        return Reply(lambda words: screens.counts(words, len(held.pupils), held.finished))
    if request.user != held.contest.opener:
        return refused(notices.OPENER_ONLY)
    request.charge(EDIT)
    changed = replace(held.contest, deals=min(intent.deals, MOST_DEALS))
    if not intent.deals:
        changed = replace(held.contest, differences=intent.differences)
    is_changed = await request.front.store.contests.change(changed)
    return done(notices.SAVED) if is_changed else refused(notices.CONTEST_HAS_BEGUN)


async def _here(request: Request, contest_id: TableId) -> Held | None:
    held = await request.front.store.contests.read(contest_id)
    return (
        held if held and not held.ended and held.contest.place.chat == request.place.chat else None
    )


async def refusal_to_end(request: Request, contest_id: TableId) -> Reply | None:
    held = await _here(request, contest_id)
    if held is None:
        return refused(notices.CONTEST_IS_OVER)
    may_end = request.user == held.contest.opener or await request.look_up_role() is Role.ADMIN
    return None if may_end else refused(notices.OPENER_ONLY)


async def end(request: Request, contest_id: TableId) -> Reply:
    if refusal := await refusal_to_end(request, contest_id):
        return refusal
    await request.front.store.contests.end(contest_id)
    return Reply()


async def meant_by_stop(request: Request, replied_to: int) -> TableId | None:
    """The contest here, unless /stop may as well mean a game."""
    front = request.front
    held = await front.store.contests.at(request.place)
    if held is None:
        return None
    if replied_to:
        is_its_message = replied_to == await front.store.mail.in_slot(held.contest.id)
        return held.contest.id if is_its_message else None
    table = await front.tables.load_at(request.place)
    is_opener = request.user == held.contest.opener
    is_free = table is None or (is_opener and table.table.seat_of(request.user) is None)
    return held.contest.id if is_free else None
