"""What people ask of a table."""

from tgbot.chat.handlers import moves
from tgbot.chat.handlers.changes import TableChange, apply, reply_to
from tgbot.chat.handlers.limits import EDIT, MESSAGE
from tgbot.chat.handlers.request import Reply, Request, TooFast, done, refused
from tgbot.games.interface import Refusal
from tgbot.screens import intents, notices
from tgbot.screens import table as table_screens
from tgbot.screens.announcements import votes_missing
from tgbot.screens.games import SCREENS
from tgbot.screens.scene import Scene
from tgbot.store.records import AnyTable, Ending
from tgbot.tables import lobby, seats
from tgbot.tables.faults import TableFault
from tgbot.tables.progress import end
from tgbot.tables.view import hand_of, view_of


async def handle(request: Request, intent: intents.AtTable) -> Reply:
    user, host = request.user, request.host

    async def act(change: TableChange, notice: str | None = None, cost: float = 0) -> Reply:
        if cost:
            request.charge(cost)
        outcome = await apply(request, intent.table, change)
        return reply_to(outcome, done(notice) if notice else Reply())

    match intent:
        case intents.Play():
            return await moves.pressed(request, intent)
        case intents.Glance():
            return await _glance(request, intent.table)
        case intents.Join():
            return await join(request, intent.table)
        case intents.Leave():
            return await act(lambda table, now: seats.leave(table, user, now), notices.LEFT)
        case intents.AddComputer(level=level):
            return await act(
                lambda table, now: lobby.add_computer(table, user, level, now),
                notices.COMPUTER_ADDED,
                EDIT,
            )
        case intents.RemoveComputer():
            return await act(
                lambda table, now: lobby.remove_computer(table, user, now),
                notices.COMPUTER_REMOVED,
                EDIT,
            )
        case intents.Begin():
            seed = host.new_seed()
            return await act(lambda table, now: lobby.begin(table, user, seed, now), notices.BEGUN)
        case intents.ComeBack():
            return await act(
                lambda table, now: seats.come_back(table, user, now), notices.WELCOME_BACK
            )
        case intents.Browse(leaf=leaf):
            return await act(lambda table, _: seats.browse(table, user, leaf))
        case intents.PostBoard():
            return await act(lambda table, _: seats.post_board_again(table), cost=MESSAGE)
        case intents.SendHand():
            return await _send_hand(request, intent.table)
        case intents.Stop():
            return await _stop(request, intent.table)
        case _:
            return await _show_actions(request, intent.table)


async def _glance(request: Request, table_id: str) -> Reply:
    outcome = await apply(
        request, table_id, lambda table, _: seats.unless_in_game(table, request.user) or table
    )
    table = outcome.table
    number = table.seat_of(request.user) if table else None
    if outcome.refusal or table is None or number is None:
        return reply_to(outcome, Reply())
    hand = hand_of(table, number)
    return reply_to(
        outcome, Reply(lambda words: SCREENS[table.game].glance(words, hand), alert=True)
    )


async def join(request: Request, table_id: str) -> Reply:
    def change(table: AnyTable, now: float) -> AnyTable | Refusal:
        if table.state is not None and table.seat_of(request.user) is not None:
            return seats.come_back(table, request.user, now)
        return lobby.join(table, request.seat(), now)

    if not request.desk.limits.may_join(request.place, request.user):
        raise TooFast
    reachable = (await request.known()).reachable
    outcome = await apply(request, table_id, change)
    reply = reply_to(outcome, done(notices.JOINED))
    if not reachable and outcome.table and outcome.table.seat_of(request.user) is not None:
        reply.url = request.host.voice(None, request.place).private_chat_url
    return reply


async def _send_hand(request: Request, table_id: str) -> Reply:
    known = await request.known()
    request.charge(EDIT)
    outcome = await apply(
        request, table_id, lambda table, _: seats.send_hand_again(table, request.user)
    )
    if known.reachable or request.place.private:
        return reply_to(outcome, done(notices.HAND_SENT))
    reply = done(notices.HAND_UNREACHABLE, spoken=True)
    reply.url = request.host.voice(None, request.place).private_chat_url
    reply.buttons = lambda voice: [[voice.private_chat_button()]]
    return reply_to(outcome, reply)


async def _stop(request: Request, table_id: str) -> Reply:
    not_admin = await request.unless_admin()

    def change(table: AnyTable, now: float) -> AnyTable | Refusal:
        # Everyone is the admin of their own private chat, but not of the groups they play in.
        if not_admin is None and table.place.private == request.place.private:
            return end(table, Ending.STOPPED, now)
        return seats.vote_to_stop(table, request.user, now, request.host.timing.stop_vote)

    outcome = await apply(request, table_id, change)
    table = outcome.table
    if not_admin and outcome.refusal and outcome.refusal.reason is TableFault.NOT_SEATED:
        return not_admin
    if table is None or table.ending:
        return reply_to(outcome, done(notices.STOPPED))
    voice = request.host.voice
    return reply_to(
        outcome,
        Reply(
            lambda words: votes_missing(
                Scene(view_of(table), voice(words.language.code, table.place))
            ),
            # The first vote is announced.
            spoken=len(table.stop_votes) > 1,
        ),
    )


async def _show_actions(request: Request, table_id: str) -> Reply:
    outcome = await apply(request, table_id, lambda table, _: table)
    if outcome.table and not outcome.refusal:
        table = outcome.table
        request.place = table.place
        scene = Scene(view_of(table), request.host.voice(table.language, table.place))
        await request.show("actions", table_screens.actions(scene))
    return reply_to(outcome, Reply())


async def unseat(request: Request, table_id: str, user: int) -> Reply:
    if refusal := await request.unless_admin():
        return refusal
    outcome = await apply(
        request, table_id, lambda table, now: seats.leave(table, user, now, barred=True)
    )
    if outcome.refusal and outcome.refusal.reason is TableFault.NOT_SEATED:
        return refused(notices.TARGET_NOT_SEATED)
    return reply_to(outcome, Reply())
