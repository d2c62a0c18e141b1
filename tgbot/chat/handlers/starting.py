"""First meetings: the bot is added to a group, or someone presses Start or follows a link."""

from tgbot.chat.handlers import choosing, contests, in_chat, lessons, nights, reviews
from tgbot.chat.handlers.request import Request
from tgbot.reception import intents
from tgbot.screens import invitations, menus, notices
from tgbot.screens.contests.poster import PAYLOAD_SIGN as CONTEST_SIGN
from tgbot.screens.contests.poster import REPORT_PAYLOAD
from tgbot.screens.nights.parts import PAYLOAD_SIGN as NIGHT_SIGN
from tgbot.screens.replies import Reply, done
from tgbot.screens.reviews import PAYLOAD as REVIEW
from tgbot.tables import guides
from tgbot.tables.ids import TableId, UserId
from tgbot.tables.record import TableRecord
from tgbot.tables.venues import HandMessage

_OWN_PAYLOADS = ("", "hand", "notify", "play")


async def greet(request: Request, *, may_be_upgrade: bool = False) -> None:
    """A group that becomes a supergroup first looks like a new one, so that greeting waits."""
    greeting = menus.greeting(await request.voice())
    pause = request.reception.timing.greeting_pause if may_be_upgrade else 0
    await request.answering.letters.greet(request.place.chat, greeting, pause)


async def start(request: Request, payload: str) -> Reply:
    caller, reception = request.caller, request.reception
    if not caller.in_private:
        if not payload:
            return await _hello(request)
        # Telegram sends this by itself when the bot is added through a link.
        await greet(request)
        return Reply()
    await reception.profiles.notice_newcomer(caller)
    if payload not in _OWN_PAYLOADS:
        await reception.membership.welcome(caller, only_if_lost=True)
        return await _follow(request, payload)
    seated = await reception.membership.welcome(caller)
    if payload == "notify":
        return done(notices.CAN_WRITE_NOW, spoken=True)
    with_hand = [each for each in seated if isinstance(each.venue_of(caller.user), HandMessage)]
    if len(with_hand) < len(seated):
        # They may have cleared the chat, and with it a table that is played only here.
        return await choosing.lead_back(request) or Reply()
    if any(record.table.state is not None for record in with_hand):
        return Reply()
    if with_hand:
        return _hand_will_come(with_hand[0], caller.user)
    return Reply() if await nights.show_own(request, only_under_way=True) else await _hello(request)


def _hand_will_come(lobby: TableRecord, user: UserId) -> Reply:
    reply = done(notices.HAND_WILL_COME, spoken=True)
    if user in guides.offered_to(lobby):
        reply.buttons = lambda voice: [[menus.learn_button(voice, lobby.table.game)]]
    return reply


async def _hello(request: Request) -> Reply:
    return await in_chat.handle(request, intents.Show("greeting"))


async def _follow(request: Request, payload: str) -> Reply:
    match payload:
        case "report":
            # A letter that waited for Start is on its way now.
            is_coming = await request.reception.records.has_letters_waiting(request.caller)
            return (
                Reply() if is_coming or await contests.list_own(request) else await _hello(request)
            )
        case "status":
            return await in_chat.handle(request, intents.Show("status"))
        case "daily":
            return await lessons.daily(request)
        case "practice":
            return await lessons.practice(request)
        case "history":
            return await reviews.history(request, intents.History())
    if payload.startswith(menus.LEARN_PAYLOAD):
        return await lessons.learn(request, payload.removeprefix(menus.LEARN_PAYLOAD))
    if payload.startswith(REPORT_PAYLOAD):
        return await contests.show_results(request, TableId(payload.removeprefix(REPORT_PAYLOAD)))
    if payload.startswith(REVIEW):
        return await reviews.review(request, TableId(payload.removeprefix(REVIEW)))
    if payload.startswith(CONTEST_SIGN):
        return await contests.follow_link(request, payload)
    if payload.startswith(NIGHT_SIGN) and invitations.read_payload(payload, NIGHT_SIGN)[1]:
        return await nights.follow_link(request, payload)
    table_id, code = invitations.read_payload(payload)
    reply = request.reply_to(
        await request.reception.seating.follow_link(request.caller, table_id, code)
    )
    if reply.refused:
        reply.buttons = lambda voice: [[invitations.friends_button(voice)]]
    return reply
