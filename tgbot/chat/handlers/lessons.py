"""Playing alone: practice and the daily puzzle, and a learner's progress."""

import hmac

from msgspec.structs import replace

from tgbot.chat import venues
from tgbot.chat.handlers import at_table
from tgbot.chat.handlers.request import Reply, Request, done, refused, to_private_chat
from tgbot.chat.handlers.table_ids import own_table_id, table_for
from tgbot.chat.limits import MESSAGE
from tgbot.games import LESSON
from tgbot.games.lessons import Plan, Progress
from tgbot.screens import intents, menus, notices
from tgbot.screens.pictures.progress import progress_picture
from tgbot.screens.screen import Screen
from tgbot.store.learners import WEEKS_KEPT
from tgbot.store.tables import Loaded
from tgbot.tables.commands import Leave
from tgbot.tables.contests import lesson_at
from tgbot.tables.ids import TableId
from tgbot.tables.model import AnyTable, Options, Seat, Table

DAILY_DEALS = 5


async def practice(request: Request) -> Reply:
    if not request.place.private:
        return _in_private(request, "practice")
    if going_on := await _practising(request):
        return await at_table.handle(request, intents.PostBoard(going_on[0].table.id))
    learner = await request.front.store.learners.read(request.user)
    plan = Plan(cards=learner.cards, weak=learner.weak)
    if table_id := await table_for(request):
        return await open_lesson(request, table_id, plan, request.front.new_seed())
    return Reply()


async def daily(request: Request) -> Reply:
    if not request.place.private:
        return _in_private(request, "daily")
    front = request.front
    secret, day = await front.store.learners.secret(), front.timing.day_of(front.now())
    learner = await front.store.learners.read(request.user)
    streak = learner.streak + 1 if learner.day == day - 1 else 1
    plan = Plan(kind="daily", deals=DAILY_DEALS, differences=False, day=day, streak=streak)
    seed = int.from_bytes(hmac.digest(secret, f"deals {day}".encode(), "sha256")[:7])
    table_id = own_table_id(secret, f"{day} {request.user}")
    return await open_once(request, table_id, plan, seed, notices.DAILY_IS_DONE)


def _in_private(request: Request, payload: str) -> Reply:
    return to_private_chat(request.front, done(notices.ALONE_IN_PRIVATE, spoken=True), payload)


async def _lessons(request: Request) -> list[Loaded]:
    front = request.front
    found = await front.tables.load_all(await front.store.tables.of_person(request.user))
    return [each for each in found if each.table.game == LESSON.name]


async def _practising(request: Request) -> list[Loaded]:
    return [
        each for each in await _lessons(request) if lesson_at(each.table).plan.kind == "practice"
    ]


async def open_once(
    request: Request, table_id: TableId, plan: Plan, seed: int, when_done: str, note: str = ""
) -> Reply:
    front = request.front
    if (loaded := await front.tables.load(table_id)) and not loaded.table.ending:
        return await at_table.handle(request, intents.PostBoard(table_id))
    if loaded or await front.store.logs.read(table_id):
        reply = refused(when_done)
        reply.buttons = lambda voice: [menus.lesson_buttons(voice)[:1]]
        return reply
    # With two lessons open, a typed number would be for neither. Practice loses nothing by ending.
    plans = {each.table.id: lesson_at(each.table).plan for each in await _lessons(request)}
    older = [
        each for each, was in plans.items() if was.kind == "practice" or 0 < was.day < plan.day
    ]
    await front.tables.execute_all(older, request.actor, Leave())
    return await open_lesson(request, table_id, plan, seed, note)


async def open_lesson(
    request: Request, table_id: TableId, plan: Plan, seed: int, note: str = ""
) -> Reply:
    front = request.front
    request.charge(MESSAGE)
    table: AnyTable = Table(
        id=table_id,
        game=LESSON.name,
        solo=True,
        options=Options(0, plan.as_rules()),
        seats=(Seat(request.user, request.name),),
        touched=front.now(),
    )
    own = venues.guest_message(request.user, request.place, await request.own_language())
    shown_in = venues.link(), replace(own, note=note, note_page=1)
    outcome = await front.tables.open(table, shown_in, request.action, seed, bool(plan.contest))
    return refused(outcome.refusal) if outcome.refusal else Reply()


async def send_progress(request: Request) -> None:
    """With the lessons that are still going on."""
    front = request.front
    this_week = front.timing.week_of(front.now())
    weeks = (await front.store.learners.read(request.user)).weeks
    for loaded in await _lessons(request):
        week = front.timing.week_of(loaded.table.touched)
        if loaded.table.seats[0].ranked:
            weeks[week] = weeks.get(week, Progress()) + LESSON.progress(lesson_at(loaded.table), 0)
    recent = [
        (ago, weeks[this_week - ago])
        for ago in range(WEEKS_KEPT)
        if weeks.get(this_week - ago, Progress()).deals
    ]
    if recent:
        picture = progress_picture((await request.voice()).words, recent)
        await front.letters.post(request.place, "progress", Screen(""), picture=picture)
