"""Opening a contest, its buttons, and taking part in it."""

from tgbot.chat.handlers import lessons
from tgbot.chat.handlers.request import Request
from tgbot.i18n.reading import read_number
from tgbot.reception import intents
from tgbot.reception.callers import Sender
from tgbot.reception.outcomes import Refused
from tgbot.screens import contests as screens
from tgbot.screens import notices
from tgbot.screens.invitations import read_payload
from tgbot.screens.replies import Reply, done, refused
from tgbot.tables.contests import MOST_DEALS


async def open_contest(request: Request, argument: str = "") -> Reply:
    deals = read_number(argument) if argument else 5
    if request.caller.sender is not Sender.PERSON:
        return refused(notices.USE_THE_BUTTON)
    if not isinstance(deals, int) or not 1 <= deals <= MOST_DEALS:
        return refused(notices.CONTEST_SIZES)
    return request.reply_to(await request.reception.contests.open(request.caller, deals))


async def take_part(request: Request, payload: str) -> Reply:
    caller, reception = request.caller, request.reception
    enrolled = await reception.contests.enrol(caller, *read_payload(payload, screens.PAYLOAD_SIGN))
    if isinstance(enrolled, Refused):
        return request.reply_to(enrolled)
    told = screens.who_sees((await request.voice(enrolled.language)).words, enrolled.contest)
    outcome = await reception.lessons.take_part(caller, enrolled.contest, enrolled.table, told)
    return lessons.worded(request, outcome)


async def handle_press(
    request: Request, intent: intents.SetContest | intents.CountContest
) -> Reply:
    caller, contests = request.caller, request.reception.contests
    if isinstance(intent, intents.SetContest):
        refusal = await contests.change(caller, intent)
        return request.reply_to(refusal) if refusal else done(notices.SAVED)
    counted = await contests.count(caller, intent.contest)
    if isinstance(counted, Refused):
        return request.reply_to(counted)
    return Reply(lambda words: screens.counts(words, *counted))
