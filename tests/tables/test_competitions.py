"""A competition's `decide` under any run of commands, and a contest's ranking."""

from random import Random

import msgspec
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from msgspec.structs import replace

from tgbot.games.interface import Refusal
from tgbot.games.lessons import Mark
from tgbot.i18n._alphabets import alphabetically
from tgbot.tables.commands import CLOCK, OPERATOR, Actor, Role
from tgbot.tables.competitions import commands as c
from tgbot.tables.competitions import ranking, schedule
from tgbot.tables.competitions.decide import decide
from tgbot.tables.competitions.model import (
    MOST_ENTRANTS,
    Answers,
    Competition,
    CompetitionFault,
    Contest,
    Entrant,
)
from tgbot.tables.competitions.schedule import Duty
from tgbot.tables.places import ChatPlace

OPENER = 9001
FRESH = Competition(
    id="contest",
    code="code",
    programme=Contest(3),
    seed=1,
    opener=OPENER,
    opener_name="Person 9001",
    place=ChatPlace(-1),
    language="en",
    opened=0,
)
USERS = st.sampled_from(range(OPENER, OPENER + 4))
ROLES = st.sampled_from([Role.MEMBER, Role.MEMBER, Role.ADMIN, Role.OUTSIDER])


class Class(RuleBasedStateMachine):
    """Beside it stands a plain account: who is in, and the most deals that each has handed in."""

    def __init__(self):
        super().__init__()
        self.contest, self.now = FRESH, 0
        self.deals, self.erased, self.ends = {}, set(), 0

    def ask(self, actor, command):
        """Whether it was granted. Asked again, it changes nothing more."""
        before, after = self.contest, decide(self.contest, actor, command, self.now)
        if isinstance(after, Refusal):
            assert isinstance(command, c.FromPeople)
            return False
        assert actor.role is not Role.OUTSIDER or not isinstance(command, c.FromPeople)
        again = decide(after, actor, command, self.now)
        assert isinstance(again, Refusal) or again == after or command == c.Repost()
        assert after.programme == before.programme or not before.entrants
        shown = [
            (each.programme, each.closing, each.poster, each.place) for each in (before, after)
        ]
        assert schedule.is_news(before, after) or shown[0] == shown[1]
        self.ends += bool(after.closing and not before.closing)
        self.contest = after
        return True

    @rule(user=USERS, role=ROLES)
    def enter(self, user, role):
        may = role is not Role.OUTSIDER and not self.contest.closing
        assert self.ask(Actor(role, user, f"Person {user}"), c.Enter(f"at {user}")) is may
        if may:
            self.deals.setdefault(user, 0)
            self.erased.discard(user)

    @rule(user=USERS, role=ROLES, deals=st.integers(-1, 25), on=st.booleans())
    def choose(self, user, role, deals, on):
        for command in (c.Configure(deals, on), c.OpenToAll(on), c.Look(at_results=True)):
            assert not self.ask(Actor(role, user), command) or user == self.contest.opener

    @rule(user=USERS, done=st.integers(0, 3))
    def hand_in(self, user, done):
        done = min(done, self.contest.programme.deals)
        if user in self.deals and not self.contest.has_result:
            self.deals[user] = max(self.deals[user], done)
        self.ask(OPERATOR, c.TableEnded(f"at {user}", Answers((Mark(0),) * done)))

    @rule(user=USERS, role=ROLES, undoable=st.booleans())
    def end(self, user, role, undoable):
        if self.ask(Actor(role, user), c.End(undoable)):
            assert role is Role.ADMIN or user == self.contest.opener

    @rule(user=USERS, role=ROLES)
    def undo(self, user, role):
        closing = self.contest.closing
        if self.ask(Actor(role, user), c.UndoEnd()):
            assert (closing.undo_by, self.now < closing.at + 120) == (user, True)

    @rule(user=USERS)
    def erase(self, user):
        self.ask(Actor(Role.OUTSIDER, user), c.Erase())
        self.deals.pop(user, None)
        self.erased.add(user)

    @rule(
        user=USERS, fact=st.sampled_from([c.Depart(), c.Return(), c.Relocate(-1, -2), c.Repost()])
    )
    def happen(self, user, fact):
        self.ask(Actor(Role.MEMBER, user), fact)

    @rule(end=st.integers(0, 3), stopped=st.booleans())
    def settle_late(self, end, stopped):
        before = self.contest
        if (end, stopped) != (before.times_ended, bool(before.closing)):
            self.ask(CLOCK, c.Settle(end, stopped, {f"at {OPENER}": Answers((Mark(0),))}))
            assert self.contest == before

    @rule(seconds=st.sampled_from([0, 1, 60, 200, 8 * 86400]))
    def wait(self, seconds):
        """Whatever falls due can be done, and doing it moves the schedule on."""
        self.now += seconds
        while (plan := schedule.plan(self.contest)).at <= self.now:
            if plan.duty is Duty.CLEAR_AWAY:
                assert self.contest.has_result
                return
            settle = c.Settle(self.contest.times_ended, bool(self.contest.closing), {})
            duties = {Duty.SETTLE: settle, Duty.RECOUNT: c.Recount(), Duty.END: c.End()}
            assert self.ask(CLOCK, duties[plan.duty])
            assert schedule.plan(self.contest) != plan
        assert self.contest.closing or self.now < 7 * 86400

    @invariant()
    def agrees_with_the_account(self):
        contest, stored = self.contest, msgspec.json.encode(self.contest)
        done = [(each.user, len(each.answers.marks)) for each in contest.entrants]
        assert (done, contest.times_ended) == (list(self.deals.items()), self.ends)
        assert 1 <= contest.programme.deals <= 20
        assert contest.opener or contest.closing
        assert not any(str(user).encode() in stored for user in self.erased - self.actors)
        assert msgspec.json.decode(stored, type=Competition) == contest

    @property
    def actors(self):
        """Someone erased may have ended it since."""
        return {self.contest.closing.undo_by} if self.contest.closing else set()


TestAnyRunOfCommands = Class.TestCase
TestAnyRunOfCommands.settings = settings(
    max_examples=150, stateful_step_count=40, derandomize=True, deadline=None, database=None
)


def test_it_is_full_only_for_newcomers():
    entrants = tuple(Entrant(user, "", "") for user in range(1, MOST_ENTRANTS + 1))
    full = replace(FRESH, entrants=entrants)
    assert decide(full, Actor(Role.MEMBER, 1), c.Enter(""), 0) == full
    assert decide(full, Actor(Role.MEMBER, 999), c.Enter(""), 0) == Refusal(CompetitionFault.FULL)


def pupil(name, right=3, beyond=0, deals=3):
    marks = tuple(Mark(beyond * (not deal), deal < right) for deal in range(deals))
    return Entrant(ord(name), name, "", Answers(marks))


@pytest.mark.parametrize(
    ("distances", "shown"),
    [
        ([0, 1, 2, 3, 4], "abc"),
        ([0, 1, 2], "ab"),
        ([5, 5, 5], "abc"),
        ([0, 1], "a"),
        ([7], "a"),
        ([0, 1, 1], "a"),
        ([0, 1, 2, 2, 3], "abcd"),
        ([], ""),
    ],
)
def test_the_group_sees_the_best_three_and_never_the_last(distances, shown):
    pupils = [pupil(name, beyond=each) for name, each in zip("abcde", distances, strict=False)]
    best = ranking.best_of(FRESH, [pupil("z", deals=2), *pupils])
    assert "".join(each.name for _, each in best) == shown


def test_subtraction_counts_first_and_those_in_need_lead_the_report():
    pupils = [pupil("i", deals=0), pupil("n", right=0), pupil("f", beyond=900), pupil("h", right=1)]
    assert [each.name for _, each in ranking.ranked(pupils)] == ["f", "h", "n", "i"]
    groups = ["".join(each.name for each in some) for some in ranking.by_need(pupils)]
    assert groups == ["nh", "f", "i"]


@pytest.mark.parametrize(
    "register",
    [
        "алла Борис Егор Елена Ёлкин Жанна Иван Йосеф Яна",
        "آرش احمد بهرام پریا تارا چنگیز حسن ژاله سارا کاوه گلی لیلا وحید هادی یاسمن",
        "adam Bea Émile Eva Zoe",
    ],
)
def test_names_follow_their_own_alphabet(register):
    names = register.split()
    assert sorted(Random(1).sample(names, len(names)), key=alphabetically) == names
