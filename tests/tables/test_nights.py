"""A night's `decide` and its schedule under any run of commands, and its calendar."""

from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.support.nights import (
    OPENED,
    ORGANISER,
    after,
    by_number,
    member,
    next_round,
    night_of,
    placed,
    played_out,
    round_played,
    settled,
)
from tgbot.games.interface import Refusal
from tgbot.tables.commands import CLOCK, Actor, Role
from tgbot.tables.competitions import commands as c
from tgbot.tables.competitions import schedule
from tgbot.tables.competitions.decide import decide
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights import calendar, scoring
from tgbot.tables.competitions.nights.model import Fate, HeatResult, NightFault
from tgbot.tables.competitions.schedule import Duty
from tgbot.tables.timing import DAY, HOUR

USERS = st.sampled_from([*range(1, 9), ORGANISER.user])
ROLES = st.sampled_from([Role.MEMBER, Role.MEMBER, Role.ADMIN, Role.OUTSIDER])
WISHES = st.sampled_from(
    [
        *(c.SignUp(), c.SignUp(), c.Withdraw(), c.Begin(), c.End(undoable=True), c.UndoEnd()),
        *(c.Depart(), c.Return(), c.Erase(), c.Arrange(rounds=1), c.Arrange(game="digits")),
        *(c.Arrange(starts=datetime(2027, 1, 16, 20)), c.Arrange(time_zone="Asia/Tehran")),
    ]
)


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.night, self.now, self.results = night_of(6), OPENED, {}

    def ask(self, actor, command):
        before, changed = self.night, decide(self.night, actor, command, self.now)
        if isinstance(changed, Refusal):
            assert isinstance(command, c.FromPeople)
            return
        again = decide(changed, actor, command, self.now)
        assert isinstance(again, Refusal) or again == changed or isinstance(command, c.LookedIn)
        assert schedule.news_count(changed) >= schedule.news_count(before)
        if schedule.news_count(changed) > schedule.news_count(before):
            assert schedule.is_news(before, changed)
        if command == c.Erase():
            seated = {e for each in changed.night.rounds for h in each.heats for e in h.players}
            assert actor.user not in {*changed.people, *seated, *changed.departed}
        self.night = changed

    @rule(user=USERS, role=ROLES, wish=WISHES)
    def someone_asks(self, user, role, wish):
        self.ask(Actor(role, user, "Ann"), wish)

    @rule(at_once=st.booleans(), is_rare=st.integers(0, 5))
    def its_group_is_lost(self, at_once, is_rare):
        if is_rare == 5:
            self.ask(CLOCK, c.Abandon(at_once))

    @rule()
    def the_organiser_begins(self):
        self.ask(ORGANISER, c.Begin())

    @precondition(lambda self: self.night.night.rounds)
    @rule(data=st.data(), absent=st.sampled_from([(), (), (0,), (0, 1)]), is_void=st.booleans())
    def a_table_reports_perhaps_again(self, data, absent, is_void):
        heats = [heat for each in self.night.night.rounds for heat in each.heats]
        heat = data.draw(st.sampled_from(heats))
        result = HeatResult() if is_void else placed(*by_number(heat).places, absent=absent)
        self.results.setdefault(heat.table, result)
        self.ask(CLOCK, c.HeatsEnded({heat.table: result}))

    @rule()
    def what_is_due_is_done(self):
        night = self.night
        duty, at = schedule.plan(night, self.now)
        self.now = max(self.now, at)
        if isinstance(duty, c.Step):
            self.ask(CLOCK, c.NightStep(duty, night.night))
        elif duty is Duty.SETTLE:
            self.night = settled(night)
        elif duty is not Duty.CLEAR_AWAY:
            self.ask(CLOCK, c.LookedIn({}) if duty is Duty.LOOK_IN else c.Recount())
        assert self.night != night or duty is Duty.CLEAR_AWAY

    @invariant()
    def each_table_has_its_first_result_and_the_record_can_be_stored(self):
        heats = [heat for each in self.night.night.rounds for heat in each.heats]
        assert len({heat.table for heat in heats}) == len(heats)
        assert {heat.table: heat.result for heat in heats if heat.result} == self.results
        assert msgspec.json.decode(msgspec.json.encode(self.night), type=Competition) == self.night

    def teardown(self):
        """Left to itself, it ends."""
        for _ in range(40):
            for heat in self.night.night.playing.heats if self.night.night.playing else ():
                self.ask(CLOCK, c.HeatsEnded({heat.table: by_number(heat)}))
            self.what_is_due_is_done()
        assert self.night.has_result
        assert len(scoring.podium(self.night)) <= 3


TestEvening = Evening.TestCase
TestEvening.settings = settings(
    max_examples=60, stateful_step_count=50, deadline=None, derandomize=True, database=None
)


def test_it_takes_from_four_to_sixty_four():
    assert decide(night_of(3), ORGANISER, c.Begin(), 0) == Refusal(NightFault.TOO_FEW_JOINED, (1,))
    assert decide(night_of(64), member(65), c.SignUp(), 0) == Refusal(NightFault.IS_FULL)


def test_whoever_is_absent_is_seated_again_only_after_asking():
    night = next_round(night_of(4))
    absent = night.night.playing.heats[0].players[0]
    night = next_round(round_played(night, lambda _: placed(1, 2, 3, 4, absent=(0,))))
    assert night.night.heat_of(absent) is None
    assert scoring.standings(night)[-1].points == 0
    night = next_round(round_played(after(night, member(absent), c.SignUp())))
    assert night.night.heat_of(absent)


def test_a_weekly_night_keeps_its_hour_when_the_clocks_change():
    now = datetime(2027, 3, 25, 12, tzinfo=UTC).timestamp()
    wish = c.Arrange(starts=datetime(2027, 3, 25, 20), time_zone="Europe/Berlin", weekly=True)
    night = played_out(after(night_of(4), ORGANISER, wish, now))
    following = calendar.following(night, now + 8 * HOUR, now + 8 * HOUR).night
    assert following.starts == datetime(2027, 4, 1, 20)
    assert following.starts_at - night.night.starts_at == 7 * DAY - HOUR
    assert following.regulars == (1, 2, 3, 4)


@pytest.mark.parametrize(("late", "fate"), [(14 * 60, None), (16 * 60, Fate.MISSED)])
def test_after_an_outage_it_begins_only_if_its_time_is_not_long_past(late, fate):
    night = night_of(4, starts=datetime(2027, 1, 16, 20))
    night, now = after(night, CLOCK, c.Recount()), night.night.starts_at + late
    night = after(night, CLOCK, c.NightStep(schedule.plan(night, now).duty, night.night), now)
    assert (night.night.fate, bool(night.night.rounds)) == (fate, not fate)
