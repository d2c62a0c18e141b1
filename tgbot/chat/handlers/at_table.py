"""What people ask of a table."""

from collections.abc import Callable

from tgbot.chat.handlers.limits import EDIT, MESSAGE
from tgbot.chat.handlers.request import Reply, Request, TooFast, done, refused
from tgbot.games.interface import Fault, Refusal
from tgbot.i18n.language import SOURCE_LANGUAGE
from tgbot.i18n.words import Words, words_in
from tgbot.screens import intents, notices
from tgbot.screens import table as table_screens
from tgbot.screens.announcements import votes_missing
from tgbot.screens.games import SCREENS
from tgbot.screens.lobby import computer_buttons
from tgbot.screens.scene import Scene
from tgbot.store.records import AnyTable, Ending, Presence, Stamp
from tgbot.store.tables import Loaded
from tgbot.tables import lobby, play, seats
from tgbot.tables.faults import TableFault
from tgbot.tables.keeper import Outcome
from tgbot.tables.progress import end
from tgbot.tables.view import hand_of, view_of

TableChange = Callable[[AnyTable, float], AnyTable | Refusal]


async def handle(request: Request, intent: intents.AtTable) -> Reply:
    user, host = request.user, request.host

    async def act(change: TableChange, notice: str, cost: float = 0) -> Reply:
        if cost:
            request.charge(cost)
        outcome = await apply(request, intent.table, change)
        return reply_to(outcome, done(notice))

    match intent:
        case intents.Play():
            return await _play(request, intent)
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
            outcome = await apply(
                request, intent.table, lambda table, _: seats.browse(table, user, leaf)
            )
            return reply_to(outcome, Reply())
        case intents.PostBoard():
            request.charge(MESSAGE)
            outcome = await apply(
                request, intent.table, lambda table, _: seats.post_board_again(table)
            )
            return reply_to(outcome, Reply())
        case intents.SendHand():
            return await _send_hand(request, intent.table)
        case intents.Stop():
            return await _stop(request, intent.table)
        case _:
            return await _show_actions(request, intent.table)


async def apply(
    request: Request, table_id: str, change: TableChange, loaded: Loaded | None = None
) -> Outcome:
    """Change a live table, if the request comes from where that table is played."""
    host = request.host

    def guarded(found: Loaded) -> AnyTable | Refusal:
        table = found.table
        from_its_chat = request.place.chat in (table.place.chat, table.former_chat)
        seated = request.place.private and table.seat_of(request.user) is not None
        if table.ending:
            return Refusal(TableFault.GONE)
        if not (from_its_chat or seated):
            return Refusal(TableFault.NOT_SEATED)
        return change(table, host.now())

    outcome = await host.keeper.change(
        table_id, guarded, action=request.action, user=request.user, loaded=loaded
    )
    if outcome.table and outcome.table.silenced and outcome.table.place.chat == request.place.chat:
        # Someone can act here, so perhaps the bot can too.
        await host.change_all([table_id], lambda table: seats.resume(table, host.now()))
    return outcome


def reply_to(outcome: Outcome, success: Reply) -> Reply:
    table, reply = outcome.table, success
    if outcome.refusal:
        reply = refused(outcome.refusal, table.game if table else None)
        if table and outcome.refusal.reason is TableFault.TOO_FEW:
            reply.buttons = lambda voice: computer_buttons(Scene(view_of(table), voice))
    if (loaded := outcome.loaded) and loaded.table.seat_of(loaded.user) is not None:
        reply.language = loaded.language
    return reply


def make_move(
    table: AnyTable, user: int, seen: Stamp, move: object, now: float
) -> AnyTable | Refusal:
    """Any move brings an absent player back, even one that then does not count."""
    number = table.seat_of(user)
    if number is None or table.seats[number].presence is not Presence.AWAY:
        return play.move(table, user, seen, move, now)
    back = seats.come_back(table, user, now)
    assert not isinstance(back, Refusal)
    moved = play.move(back, user, seen, move, now)
    return back if isinstance(moved, Refusal) else moved


def acknowledgement(outcome: Outcome, user: int, move: object) -> Reply:
    if outcome.refusal or not outcome.table or not outcome.loaded:
        return reply_to(outcome, Reply())
    if outcome.repeated:
        return reply_to(outcome, done(notices.SAVED))
    before, after = outcome.loaded.table, outcome.table
    number = after.seat_of(user)
    assert number is not None
    if after.state is before.state:
        return reply_to(outcome, done(notices.WELCOME_BACK))
    hands = hand_of(before, number), hand_of(after, number)

    def said(words: Words) -> tuple[str, bool]:
        return SCREENS[after.game].acknowledge(words, move, *hands)

    _, alert = said(words_in(SOURCE_LANGUAGE))
    return reply_to(outcome, Reply(lambda words: said(words)[0], alert=alert))


async def _play(request: Request, intent: intents.Play) -> Reply:
    move: object = None

    def change(table: AnyTable, now: float) -> AnyTable | Refusal:
        nonlocal move
        move = intents.read_move(table.game, intent.move)
        number = table.seat_of(request.user)
        if number is not None and intent.seat not in (intents.ANY_SEAT, number):
            return Refusal(Fault.NOT_YOUR_TURN)
        return make_move(table, request.user, Stamp(intent.page, intent.moves), move, now)

    outcome = await apply(request, intent.table, change)
    return acknowledgement(outcome, request.user, move)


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


def no_table() -> Reply:
    reply = refused(Refusal(TableFault.NO_TABLE))
    reply.buttons = lambda voice: [
        [voice.button("🎲 " + voice.words.say("Play"), intents.Show("games"))]
    ]
    return reply
