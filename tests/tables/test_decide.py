"""`decide`, under every command from every actor at any time."""

from random import Random
from typing import get_args

import msgspec
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.games.playing import odd_moves
from tgbot.games import GAMES
from tgbot.games.interface import Level, Refusal
from tgbot.store.logs import log_line, read_log
from tgbot.tables import commands as c
from tgbot.tables import computers, log
from tgbot.tables.commands import Actor, Role
from tgbot.tables.decide import decide
from tgbot.tables.events import Ended, Moved
from tgbot.tables.homes import InGroup
from tgbot.tables.model import Ending, Options, Presence, Seat, Stamp, Table
from tgbot.tables.places import ChatPlace
from tgbot.tables.progress import awaited, awaits_person, people_playing, stamp_of
from tgbot.tables.undoing import UNDO_SECONDS

USERS = st.integers(1, 5)
PEOPLE = (Role.OUTSIDER, Role.MEMBER, Role.ADMIN)
ACTORS = st.builds(Actor, st.sampled_from(PEOPLE), USERS, st.just("Ann")) | st.sampled_from(
    [Actor(role) for role in Role if role not in PEOPLE]
)
PAUSES = st.sampled_from([0, 0.001, 1.2345, 59, 181, 90_000])
FIELDS = {
    "user": USERS,
    "level": st.sampled_from(Level),
    "seed": st.integers(0, 2**63),
    "code": st.sampled_from(["", "secret"]),
    "turn_seconds": st.sampled_from([0, 30]),
    "seconds": st.just(15),
    "rule": st.sampled_from(["short_game", "work_it_out", "?"]),
    "on": st.booleans(),
    "leaf": st.integers(0, 3),
    "undoable": st.booleans(),
    "forced": st.booleans(),
    "act": st.sampled_from(["leave", "stop"]),
    "at_hand": st.booleans(),
    "seen": st.none() | st.builds(Stamp, st.integers(0, 3), st.integers(0, 9)),
    "seat": st.none() | st.integers(0, 3),
}
ONLY_THE_HOUSE = (c.ComputerMoves, c.Remind, c.Summon, c.Recount, c.TimeOut, c.Expire, c.Hurry)
ENDERS = (c.Expire, c.AskToStop, c.Leave, c.Unseat, c.StepAway)


def any_command(table, kinds):
    moves = st.sampled_from([*odd_moves(GAMES[table.game]), None, ["?"]])
    fields = FIELDS | {"move": moves, "moves": st.tuples(moves)}
    return st.one_of(
        st.builds(kind, *(fields[name] for name in kind.__struct_fields__)) for kind in kinds
    )


class Tables(RuleBasedStateMachine):
    @initialize(game=st.sampled_from(list(GAMES)), data=st.data())
    def open(self, game, data):
        rules = tuple(rule for rule in GAMES[game].house_rules if data.draw(st.booleans()))
        seats = (Seat(1, "Ann"), Seat(), Seat(2, "Bob"))[: GAMES[game].players[-1]]
        self.table = Table(
            id="Ab3_-xYz",
            game=game,
            home=InGroup(ChatPlace(-1)),
            options=Options(60, rules),
            seats=seats,
        )
        self.now, self.lines = 1_800_000_000.0, []

    @rule(actor=ACTORS, pause=PAUSES, data=st.data())
    def anyone_asks_anything(self, actor, pause, data):
        kinds = [kind for kind in get_args(c.Command) if kind not in ENDERS]
        self.ask(actor, data.draw(any_command(self.table, kinds)), pause)

    @rule(actor=ACTORS, pause=PAUSES, data=st.data())
    def anyone_tries_to_end_it(self, actor, pause, data):
        self.ask(actor, data.draw(any_command(self.table, ENDERS)), pause)

    @rule(actor=ACTORS, pause=PAUSES, command=st.sampled_from([c.Leave(True), c.AskToStop(True)]))
    def anyone_slips_and_undoes_it(self, actor, pause, command):
        before = self.table
        if not self.ask(actor, command, 0):
            return
        undo = c.Undo("leave" if isinstance(command, c.Leave) else "stop")
        assert self.ask(actor, undo, pause) == (pause < UNDO_SECONDS)
        if pause < UNDO_SECONDS:
            assert (self.table.ending, self.table.state) == (None, before.state)
            assert self.table.seat_of(actor.user) == before.seat_of(actor.user)

    @rule(seed=st.integers(0, 99), turns=st.integers(1, 30), pause=PAUSES)
    def the_game_goes_on(self, seed, turns, pause):
        chance = Random(seed)
        for user in people_playing(self.table)[:1]:
            self.ask(Actor(Role.MEMBER, user), c.Begin(seed), pause)
        for _ in range(turns):
            table, seat = self.table, awaited(self.table)
            if seat is None:
                return
            if not awaits_person(table):
                asked = c.COMPUTER, computers.think(table, chance)
            elif chance.random() < 0.15:
                asked = c.CLOCK, c.TimeOut()
            else:
                move = chance.choice(GAMES[table.game].legal_moves(table.state, seat)[:3])
                asked = Actor(Role.OUTSIDER, table.seats[seat].user), c.Move(move, stamp_of(table))
            assert self.ask(*asked, pause)

    def ask(self, actor, command, pause):
        before, self.now = self.table, log.exact(self.now + pause)
        decision = decide(before, actor, command, self.now)
        assert decision == decide(before, actor, command, self.now)
        if isinstance(decision, Refusal):
            return False
        check_rights(before, actor, command, decision)
        self.table = decision.table
        if self.table is not before and (
            line := log.line_for(before, actor, command, decision, self.now)
        ):
            self.lines.append(log_line(line))
        return True

    @invariant()
    def the_table_is_sound(self):
        table, game = self.table, GAMES[self.table.game]
        users = [seat.user for seat in table.seats if seat.user]
        assert len(users) == len(set(users))
        assert len(table.seats) <= game.players[-1]
        assert table.ending or any(s.user and s.presence is not Presence.LEFT for s in table.seats)
        assert (table.ending is Ending.FINISHED) == bool(table.state and game.result(table.state))
        stored = msgspec.json.encode(table)
        assert msgspec.json.decode(stored, type=Table[game.state_type]) == table

    def teardown(self):
        if getattr(self, "lines", None):
            replayed = list(log.replay(read_log(self.lines)))[-1].table
            assert anonymous(replayed) == anonymous(self.table)


def anonymous(table):
    """Erasing changes who sat there, and nothing else."""
    seats = [(seat.presence, seat.last_move, seat.missed_turns) for seat in table.seats]
    return table.state, table.moves, table.ending, table.touched, len(table.stop_votes), seats


def check_rights(before, actor, command, decision):
    after, seat = decision.table, before.seat_of(actor.user)
    moved = [event for event in decision.events if isinstance(event, Moved)]
    assert after.moves - before.moves == sum(not each.draft for each in moved)
    assert (Ended() in decision.events) <= (after.ending is not None)
    if before.state is not None:
        assert [each.user for each in after.seats] == [each.user for each in before.seats]
    if isinstance(command, c.Unrank):
        assert after.state is before.state
        return
    if isinstance(command, c.Undo):
        assert after.state is before.state
        assert any(each.user in (actor.user, 0) for each in before.undoable)
        return
    assert not before.ending or (command == c.Leave(forced=True) and before.undoable)
    if actor.role not in PEOPLE:
        assert all(
            before.seats[each.seat].playing == (actor.role is Role.CLOCK) for each in moved[:1]
        )
        return
    assert not isinstance(command, ONLY_THE_HOUSE)
    assert all(each.seat == seat for each in moved[:1])
    if seat is None:
        assert actor.role is not Role.OUTSIDER
        assert after.state is before.state
    if isinstance(command, c.Unseat):
        assert actor.role is Role.ADMIN
    if after.ending is Ending.STOPPED and actor.role is not Role.ADMIN and people_playing(before):
        assert 2 * (len(before.stop_votes) + 1) >= len(people_playing(before))


TestTables = Tables.TestCase
TestTables.settings = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    stateful_step_count=25,
    suppress_health_check=list(HealthCheck),
)
