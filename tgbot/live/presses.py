"""A page's press. It goes to reception, as a press in the chat does."""

import time
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from tgbot.games import GAMES
from tgbot.live.pages import Page
from tgbot.metrics import Metrics
from tgbot.reception import intents
from tgbot.reception.callers import Caller
from tgbot.reception.limits import EDIT
from tgbot.reception.outcomes import Denial, Outcome, Refused, refuse
from tgbot.reception.parts import Reception
from tgbot.screens import menus, notices, reviews
from tgbot.screens.drawing import scene_of_ended
from tgbot.screens.felt import Felt
from tgbot.screens.page_beats import review_steps
from tgbot.screens.replies import Reply, done, refused, reply_to
from tgbot.screens.voices import Voices
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import TableId

_AT_TABLE = (
    *(intents.Play, intents.Browse, intents.ComeBack, intents.Stop, intents.Join, intents.Leave),
    *(intents.Begin, intents.AddComputer, intents.RemoveComputer),
    *(intents.TableRule, intents.TableClock, intents.Prefer, intents.Pause),
)
_SHOWN_BY_THE_FRAME = (
    *(intents.Play, intents.Begin, intents.AddComputer, intents.RemoveComputer),
    *(intents.TableRule, intents.TableClock),
)
# Telegram may not tell the bot who is in a chat, but a press in that chat proves it.
_NOT_KNOWN_TO_BELONG = (TableFault.NOT_SEATED, Denial.NOT_IN_GROUP, Denial.MEMBERS_UNKNOWN)


class PagePress(Struct):
    """One that is sent again has the same id, and counts once."""

    id: Annotated[str, Meta(pattern=r"^[A-Za-z0-9-]{1,40}\Z")]
    data: Annotated[str, Meta(max_length=64)]


class PageAnswer(Struct, tag="answer"):
    """`text` is markup. A `sheet` stays until it is closed."""

    id: str
    text: str = ""
    refused: bool = False
    sheet: bool = False
    picture: str = ""
    # The key of the table to go to.
    go_to: str = ""
    # What they want can be done in the chat.
    leads_back: bool = False
    # Of a review.
    steps: list[Felt] = []


class PagePresses:
    def __init__(self, reception: Reception, voices: Voices, metrics: Metrics) -> None:
        self._reception = reception
        self._voices = voices
        self._metrics = metrics

    async def answer_to(self, page: Page, press: PagePress) -> PageAnswer:
        gate, answer, received = self._reception.gate, PageAnswer(press.id), time.monotonic()
        caller = page.launch.caller(f"page:{page.user}:{press.id}:{press.data}", not page.is_older)
        denial, carry_out = (
            gate.denial(page.user, page.user),
            partial(self._carry_out, page, caller, answer),
        )
        outcome = refuse(denial) if denial else await gate.press(caller, press.data, carry_out)
        reply = reply_to(outcome, page.user) if isinstance(outcome, Refused) else outcome
        if not answer.sheet:
            self._metrics.press("refused" if reply.refused else "done", time.monotonic() - received)
        if reply.text:
            words = self._voices.on_a_page(page.language).words
            answer.text = words.lines([reply.text(words)])
        answer.refused = reply.refused
        return answer

    async def _carry_out(
        self, page: Page, caller: Caller, answer: PageAnswer, intent: intents.Intent
    ) -> Reply:
        reception = self._reception
        match intent:
            case intents.Show("rules", game) if game in GAMES:
                answer.sheet = True
                return Reply(
                    lambda _: menus.rules(self._voices.on_a_page(page.language), game).text
                )
            case intents.SetLanguage(code, at_table=True):
                if (refusal := await reception.choices.make(caller, intent, EDIT)) is None:
                    page.speaker, page.is_stale = page.speaker._replace(chosen=code), True
                return reply_to(refusal, page.user)
            case intents.Open(game):
                outcome = await reception.new_tables.open_alone(caller, game)
                if isinstance(outcome, Refused) and outcome.reason is TableFault.PLACE_TAKEN:
                    self._go_to(answer, outcome)
                    return done(notices.FINISH_THIS_FIRST)
                return self._lead_on(page, answer, outcome)
            case intents.Invite(game):
                invited = await reception.new_tables.invite(caller, game, may_be_second_tap=True)
                return self._lead_on(page, answer, invited) if invited else Reply()
        if page.table is None:
            return refused(notices.UNKNOWN_BUTTON)
        return await self._at_table(page, page.table, caller, answer, intent)

    async def _at_table(
        self, page: Page, here: TableId, caller: Caller, answer: PageAnswer, intent: intents.Intent
    ) -> Reply:
        reception = self._reception
        match intent:
            case intents.AtTable(table) if table == here and isinstance(intent, _AT_TABLE):
                outcome = await reception.playing.ask(caller, intent)
                if isinstance(intent, intents.Join) and _sends_to_chat(answer, outcome):
                    return refused(notices.JOIN_IN_CHAT)
                if _finds_game_over(outcome):
                    # It may have counted before the line broke: a finished table is soon deleted,
                    # and can no longer say.
                    return done(notices.GAME_IS_OVER)
                reply = reply_to(outcome, page.user)
                is_shown_by_frame = isinstance(intent, _SHOWN_BY_THE_FRAME) and not page.is_older
                return Reply() if is_shown_by_frame and not reply.refused else reply
            case intents.Review(table) if table == here:
                return await self._review(page, here, caller, answer)
            # A page that was drawn before an upgrade has the older button.
            case intents.Rematch() | intents.RematchHere():
                outcome = await reception.rematches.ask(caller, intents.Rematch(here))
                if _sends_to_chat(answer, outcome):
                    return refused(notices.REMATCH_IN_CHAT)
                if isinstance(outcome, Refused) and outcome.offer:
                    # Its page lets them watch, and offers another table.
                    self._go_to(answer, outcome)
                    return done(notices.REMATCH_HAS_NO_SEAT)
                return self._lead_on(page, answer, outcome)
            case intents.AnotherTable(game):
                outcome = await reception.side_tables.seat(caller, game, here)
                if _sends_to_chat(answer, outcome):
                    return refused(notices.JOIN_IN_CHAT)
                return self._lead_on(page, answer, outcome)
            case intents.JoinNight(night):
                joined = await reception.nights.sign_up(caller, night, None)
                return reply_to(joined, page.user) if isinstance(joined, Refused) else Reply()
            case intents.FollowNight(night):
                outcome = await reception.nights.table_to_follow(caller, night)
                return self._lead_on(page, answer, outcome)
        return refused(notices.UNKNOWN_BUTTON)

    def _lead_on(self, page: Page, answer: PageAnswer, outcome: Outcome) -> Reply:
        """To the table at which they now sit."""
        if not isinstance(outcome, Refused) or outcome.reason is TableFault.ALREADY_SEATED:
            self._go_to(answer, outcome)
        return Reply() if answer.go_to else reply_to(outcome, page.user)

    def _go_to(self, answer: PageAnswer, outcome: Outcome) -> None:
        if outcome.record and self._voices.page_key:
            answer.go_to = self._voices.page_key(outcome.record.table.id)

    async def _review(
        self, page: Page, table: TableId, caller: Caller, answer: PageAnswer
    ) -> Reply:
        records, voice = self._reception.records, self._voices.on_a_page(page.language)
        ticket = await records.queue_review(caller, table)
        if isinstance(ticket, Refused):
            return reply_to(ticket, page.user)
        page.post(PageAnswer("", voice.words.say(notices.REVIEWING)))
        found = await records.review(ticket)
        if isinstance(found, Refused):
            return reply_to(found, page.user)
        scene = scene_of_ended(found.table, voice)
        answer.sheet, answer.picture = True, reviews.review_picture(scene, found)
        scene.reader = found.seat
        answer.steps = review_steps(scene, found)
        return Reply(lambda _: reviews.review(scene, found).text)


def _finds_game_over(outcome: Outcome) -> bool:
    return isinstance(outcome, Refused) and outcome.reason is TableFault.GONE


def _sends_to_chat(answer: PageAnswer, outcome: Outcome) -> bool:
    answer.leads_back = isinstance(outcome, Refused) and outcome.reason in _NOT_KNOWN_TO_BELONG
    return answer.leads_back
