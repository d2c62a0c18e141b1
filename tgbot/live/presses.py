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
from tgbot.reception.outcomes import Outcome, Refused, refuse
from tgbot.reception.parts import Reception
from tgbot.screens import menus, notices, reviews
from tgbot.screens.drawing import scene_of_ended
from tgbot.screens.replies import Reply, refused, reply_to
from tgbot.screens.voices import Voices
from tgbot.tables.faults import TableFault

_AT_TABLE = (
    *(intents.Play, intents.Browse, intents.ComeBack, intents.Stop, intents.Join, intents.Leave),
    *(intents.Begin, intents.AddComputer, intents.RemoveComputer),
    *(intents.TableRule, intents.TableClock, intents.Prefer, intents.Pause),
)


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


class PagePresses:
    def __init__(self, reception: Reception, voices: Voices, metrics: Metrics) -> None:
        self._reception = reception
        self._voices = voices
        self._metrics = metrics

    async def answer_to(self, page: Page, press: PagePress) -> PageAnswer:
        gate, answer, received = self._reception.gate, PageAnswer(press.id), time.monotonic()
        caller = page.launch.caller(f"page:{page.user}:{press.id}:{press.data}")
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
            case intents.AtTable(table) if table == page.table and isinstance(intent, _AT_TABLE):
                return reply_to(await reception.playing.ask(caller, intent), page.user)
            case intents.Show("rules", game) if game in GAMES:
                answer.sheet = True
                return Reply(
                    lambda _: menus.rules(self._voices.on_a_page(page.language), game).text
                )
            case intents.Review(table) if table == page.table:
                return await self._review(page, caller, answer)
            # A page that was drawn before an upgrade has the older button.
            case intents.Rematch() | intents.RematchHere():
                outcome = await reception.rematches.ask(caller, intents.Rematch(page.table))
                return self._lead_on(page, answer, outcome)
            case intents.AnotherTable(game):
                outcome = await reception.side_tables.seat(caller, game, page.table)
                return self._lead_on(page, answer, outcome)
            case intents.JoinNight(night):
                joined = await reception.nights.sign_up(caller, night, None)
                return reply_to(joined, page.user) if isinstance(joined, Refused) else Reply()
            case intents.FollowNight(night):
                outcome = await reception.nights.table_to_follow(caller, night)
                return self._lead_on(page, answer, outcome)
            case intents.SetLanguage(code, at_table=True):
                if (refusal := await reception.choices.make(caller, intent, EDIT)) is None:
                    page.speaker = page.speaker._replace(chosen=code)
                return reply_to(refusal, page.user)
        return refused(notices.UNKNOWN_BUTTON)

    def _lead_on(self, page: Page, answer: PageAnswer, outcome: Outcome) -> Reply:
        """To the table at which they now sit."""
        is_there = not isinstance(outcome, Refused) or outcome.reason is TableFault.ALREADY_SEATED
        if is_there and (record := outcome.record) and self._voices.page_key:
            answer.go_to = self._voices.page_key(record.table.id)
            return Reply()
        return reply_to(outcome, page.user)

    async def _review(self, page: Page, caller: Caller, answer: PageAnswer) -> Reply:
        records, voice = self._reception.records, self._voices.on_a_page(page.language)
        ticket = await records.queue_review(caller, page.table)
        if isinstance(ticket, Refused):
            return reply_to(ticket, page.user)
        page.post(PageAnswer("", voice.words.say(notices.REVIEWING)))
        found = await records.review(ticket)
        if isinstance(found, Refused):
            return reply_to(found, page.user)
        scene = scene_of_ended(found.table, voice)
        answer.sheet, answer.picture = True, reviews.review_picture(scene, found)
        return Reply(lambda _: reviews.review(scene, found).text)
