"""As the token fills, the allowance goes to whoever must act, and tables are refused last."""

import asyncio
import heapq
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from tests.chat.test_by_link import Friends
from tests.support.finishing import stored_record
from tests.support.players import asks, buttons_for, intent_of, moment_of, move_buttons
from tests.support.stage import explains, readable, says
from tgbot.playground.telegram import Button
from tgbot.reception import intents
from tgbot.reception.outcomes import Denial
from tgbot.store.budgets import BudgetStore, Permit, Rates
from tgbot.store.controls import ControlStore
from tgbot.store.keyspace import Keyspace
from tgbot.store.line import Urgency
from tgbot.store.load import Priority
from tgbot.store.redis.connection import Connection
from tgbot.tables.faults import TableFault

RATES = Rates(20, 60, 30)
A_WRITE = RATES.paces().total.interval


@asynccontextmanager
async def a_token(stage):
    """On a simulated clock."""
    token = SimpleNamespace(now=1_000_000.0, tries=0)
    async with Connection(stage.redis_server.url) as connection:
        keys = Keyspace(connection, 1, lambda: token.now)
        token.budgets, token.controls = BudgetStore(keys, RATES), ControlStore(keys, RATES)
        yield token


async def serve(token, wishes, writer="table"):
    """Each wish is a delay and an urgency, for a chat of its own. Gives when each is written."""
    began, written = token.now, {}
    asking = [(began + delay, chat) for chat, (delay, _) in enumerate(wishes)]
    heapq.heapify(asking)
    while asking:
        token.now, chat = heapq.heappop(asking)
        token.tries += 1
        permit = await token.budgets.spend(chat + 1, writer, wishes[chat][1])
        if permit.granted:
            written[chat] = token.now + permit.wait - began
        else:
            heapq.heappush(asking, (token.now + permit.wait + 1e-3, chat))
    return [written[chat] for chat in range(len(wishes))]


async def test_writes_give_way_from_the_least_urgent_upwards(stage):
    kinds = [each for each in Urgency if each is not Urgency.ASIDE]
    given_up, chats = [], iter(range(1, 1000))
    async with a_token(stage) as token:
        while len(given_up) < len(kinds):
            for urgency in reversed(kinds[: len(kinds) - len(given_up)]):
                if (await token.budgets.spend(next(chats), "table", urgency)).granted:
                    break
                given_up.append(urgency)
    assert given_up == kinds[::-1]


async def test_those_who_wait_are_served_in_the_order_in_which_they_came(stage):
    async with a_token(stage) as token:
        written = await serve(token, [(at / 100, Urgency.NEEDED) for at in range(200)])
    assert all(abs(at - number * A_WRITE) < 0.5 for number, at in enumerate(written))


@pytest.mark.parametrize("urgency", [Urgency.CONTEST, Urgency.NEWS])
async def test_a_mover_and_a_reply_go_before_a_crowd_of_any_size(stage, urgency):
    crowd = [(0, urgency)] * 200
    async with a_token(stage) as token:
        *others, mover, reply = await serve(
            token, [*crowd, (3, Urgency.NEEDED), (3, Urgency.REPLY)]
        )
    assert max(mover, reply) < 3 + 0.5
    assert max(others) < 202 * A_WRITE + 0.5


@pytest.mark.parametrize(
    ("chat", "waiting", "urgent"),
    [(-1, Urgency.ASIDE, Urgency.NEEDED), (1, Urgency.CONTEST, Urgency.REPLY)],
)
async def test_a_write_far_back_in_the_line_does_not_hold_its_chat_up(stage, chat, waiting, urgent):
    async with a_token(stage) as token:
        for pupil in range(1000, 1400):
            await token.budgets.spend(pupil, "table", Urgency.CONTEST)
        token.now += 0.01
        assert (await token.budgets.spend(chat, "first", waiting)).wait > 10
        token.now += 2
        assert (await token.budgets.spend(chat, "second", urgent)).granted


async def test_watchers_do_not_all_come_back_for_the_same_moment(stage):
    async with a_token(stage) as token:
        await serve(token, [(0, Urgency.WATCHING)] * 100)
    assert token.tries < 600


@pytest.mark.parametrize("urgency", Urgency)
async def test_after_a_stall_only_urgent_writes_join_those_that_catch_up(stage, urgency):
    async with a_token(stage) as token:
        budgets, order = token.budgets, []

        async def write(number):
            await budgets.await_turn(Permit(True, 0))
            order.append(number)

        woken = asyncio.gather(*map(write, range(12)))
        await asyncio.sleep(0)
        is_granted = (await budgets.spend(1, "table", urgency)).granted
        assert is_granted == (urgency in (Urgency.REPLY, Urgency.NEEDED))
        await woken
        assert (await budgets.spend(2, "table", urgency)).granted
    assert order == [*range(12)]


async def test_a_writer_that_does_not_come_back_loses_its_place(stage):
    async with a_token(stage) as token:
        for chat in range(1000, 1200):
            await token.budgets.spend(chat, "table", Urgency.NEEDED)
        token.now += 200 * A_WRITE + 1
        assert await serve(token, [(0, Urgency.WATCHING)]) == [0]


async def test_only_writes_that_cannot_be_done_without_count_as_load(stage):
    async with a_token(stage) as token:
        await serve(token, [(0, Urgency.WATCHING), (0, Urgency.OWN_MOVE), (0, Urgency.DRAFT)] * 9)
        assert (await token.controls.status()).load == 0
        await serve(token, [(0, Urgency.NEEDED), (0, Urgency.NEWS)])
        assert (await token.controls.status()).load == pytest.approx(2 / RATES.memory, rel=0.01)


async def test_a_contest_that_fills_the_token_leaves_room_for_newcomers(stage):
    async with a_token(stage) as token:
        for _ in range(200):
            assert await token.controls.admit(Priority.OF_A_CONTEST) is None
        await serve(token, [(0, Urgency.CONTEST)] * 200)
        admitted = [await token.controls.admit() for _ in range(40)].count(None)
    assert 15 <= admitted < 25


async def test_a_burst_of_replies_turns_no_table_away(stage):
    async with a_token(stage) as token:
        for chat in range(1, 80):
            await token.budgets.spend(chat, "mail", Urgency.REPLY)
        assert await token.controls.admit() is None


async def test_no_table_is_let_in_while_replies_go_on_filling_the_token(stage):
    async with a_token(stage) as token:
        await serve(token, [(at / 25, Urgency.REPLY) for at in range(1250)], writer="mail")
        assert await token.controls.admit() is TableFault.BUSY
        token.now += 10
        assert await token.controls.admit() is None


async def test_a_groups_only_table_is_the_last_to_be_refused(stage):
    await stage.start({"total_rate": 30})
    party = await stage.party(2, kind="forum")
    other_topic = party.in_topic(stage.telegram.open_topic(party.chat))
    person, key = party.people[1], stage.prefix + "load"
    full = Priority.GROUPS_FIRST.value * RATES.capacity
    nearly_full = (RATES.most_load + full) / 2

    async def ask(where, text, load, chat=None):
        stage.redis.hset(key, mapping={"rate": load, "at": stage.now(), "memory": 1e9})
        return (await where.say(person, text, chat))[-1]

    by_link = await ask(party, "/invite digits", nearly_full, party.private(person))
    too_full = await ask(party, "/digits", full + 0.1)
    first = await ask(party, "/digits", nearly_full)
    second = await ask(other_topic, "/digits", nearly_full)

    assert buttons_for(first, intents.Begin)
    assert all(explains(each, TableFault.BUSY) for each in (by_link, too_full, second))


class Table:
    """By link, on a token that has room for no write below some urgency."""

    def __init__(self, stage, monkeypatch):
        self.stage, self.friends = stage, Friends(stage, ["en"] * 4)
        self.refused = set()
        budgets = stage.service.courier.store.budgets
        spend = budgets.spend

        async def spend_if_room(chat, writer, urgency, *more):
            if urgency in self.refused:
                return Permit(False, 0.02)
            return await spend(chat, writer, urgency, *more)

        monkeypatch.setattr(budgets, "spend", spend_if_room)

    async def begin(self):
        await self.friends.invite()
        await self.friends.press(self.friends.host, intents.Begin)

    def board(self, person):
        return self.friends.at(person).board

    @property
    def up_to_date(self):
        table = self.friends.table
        record = stored_record(self.stage.redis, self.stage.prefix, table.id)
        shown = (each for each in record.messages if each.shown.stamp.moves == table.moves)
        return {self.stage.telegram.people[each.viewer] for each in shown}

    @property
    def mover(self):
        table = self.friends.table
        return self.stage.telegram.people[table.seats[table.state.turn].user]

    async def move(self, tag):
        """Gives who moved, and their pop-up, once the next mover has been asked."""
        person = self.mover
        board = self.board(person)
        answer = await self.stage.telegram.press(
            person, board, move_buttons(board, tag)[0]
        ).answered()
        await self.stage.until(lambda: self.mover in self.up_to_date)
        assert asks(self.board(self.mover), self.mover)
        return person, answer


async def test_watchers_give_way_first_then_whoever_has_moved_and_each_lot_reaches_all(
    stage, monkeypatch
):
    await stage.start(default_turn=500)
    table = Table(stage, monkeypatch)
    await table.begin()
    everyone = set(table.friends.people)

    await table.move("x")
    await stage.until(lambda: table.up_to_date == everyone)

    table.refused = {Urgency.WATCHING}
    moved, _ = await table.move("x")
    await stage.until(lambda: table.up_to_date == {moved, table.mover})

    table.refused = {Urgency.WATCHING, Urgency.OWN_MOVE}
    _, answer = await table.move("x")
    assert says(answer, "You pass")
    assert table.up_to_date == {table.mover}

    await table.move("x")
    await stage.until(lambda: table.up_to_date == everyone)
    assert {moment_of(table.board(each))[1] for each in everyone} == {2}

    await table.move("x")
    assert table.up_to_date == {table.mover}
    table.refused = set()
    await stage.until(lambda: table.up_to_date == everyone)


async def test_a_watcher_who_is_left_behind_is_no_late_delivery(stage, monkeypatch):
    await stage.start(default_turn=500)
    table = Table(stage, monkeypatch)
    await table.begin()
    table.refused = {Urgency.WATCHING, Urgency.OWN_MOVE}
    await table.move("x")
    stage.skipped += 100
    since = stage.prefix + "since"
    await stage.until(
        lambda: stage.redis.zcard(since) and not stage.redis.zcount(since, 0, stage.now() - 50)
    )


async def test_a_lobby_and_a_vote_reach_everyone_when_nothing_is_left_over(stage, monkeypatch):
    await stage.start(default_turn=500)
    table = Table(stage, monkeypatch)
    table.refused = {each for each in Urgency if each.takes_leftovers}
    friends = await table.friends.invite()
    assert all(each.name in readable(table.board(friends.host).text) for each in friends.people)
    await friends.press(friends.host, intents.Begin)
    asker, _ = await table.move("x")

    pause = Button("", intents.button_data(intents.Pause(friends.table.id, True)))
    stage.telegram.press(asker, table.board(asker), pause)
    await stage.until(lambda: all("☕" in table.board(each).text for each in friends.people))


async def test_a_first_hand_waits_for_the_board_unless_its_owner_must_act(stage, monkeypatch):
    await stage.start(default_turn=500)
    party, asked, spend = await stage.party(3), {}, BudgetStore.spend

    async def noted(budgets, chat, writer, urgency, *rest):
        asked[chat] = urgency
        return await spend(budgets, chat, writer, urgency, *rest)

    monkeypatch.setattr(BudgetStore, "spend", noted)
    await party.auction()
    assert asked == {
        party.chat.id: Urgency.NEEDED,
        **{each.id: Urgency.NEWS for each in party.people},
        party.mover.id: Urgency.NEEDED,
    }


@pytest.fixture
async def lagging(stage, monkeypatch):
    """A table at which nothing is left over."""
    await stage.start(default_turn=500)
    table = Table(stage, monkeypatch)
    await table.begin()
    table.refused = {each for each in Urgency if each.takes_leftovers}
    return table


async def test_a_limit_that_the_bidding_has_overtaken_says_so_and_renews_the_message(
    stage, lagging
):
    bidder, board = lagging.mover, lagging.board(lagging.mover)
    high = replace(intent_of(move_buttons(board, "b")[0]), move=["b", 31])
    await stage.telegram.press(bidder, board, intents.button_data(high)).answered()
    watcher = next(each for each in lagging.friends.people if each not in (bidder, lagging.mover))
    stale = lagging.board(watcher)
    answer = await stage.telegram.press(watcher, stale, move_buttons(stale, "l")[0]).answered()
    assert says(answer, "The bidding has reached your limit already.")
    await stage.until(lambda: move_buttons(lagging.board(watcher), "w"))


async def test_a_refused_press_on_a_message_that_lags_renews_it(stage, lagging):
    moved, _ = await lagging.move("b")
    stale = lagging.board(moved)
    answer = await stage.telegram.press(moved, stale, move_buttons(stale, "l")[0]).answered()
    assert explains(answer, TableFault.ALREADY_MOVED)
    await stage.until(lambda: moved in lagging.up_to_date, 10)


async def test_a_press_on_ones_newest_message_is_not_sent_to_a_newer_one(stage, lagging):
    lagging.refused.add(Urgency.NEWS)
    while moment_of(lagging.board(lagging.mover))[1] == 1:
        await lagging.move("x")
    watcher = next(each for each in lagging.friends.people if each not in lagging.up_to_date)
    stale = lagging.board(watcher)
    pressed = stage.telegram.press(watcher, stale, buttons_for(stale, intents.Play)[0])
    assert explains(await pressed.answered(), Denial.CATCHING_UP)


async def test_a_limit_can_be_typed_before_ones_bid_is_shown(stage, lagging):
    moved, _ = await lagging.move("b")
    stage.skipped += 3
    stage.telegram.say(moved, stage.telegram.private_chat(moved), "/limit 9")
    await stage.until(lambda: lagging.friends.table.state.orders)


async def test_no_message_goes_on_asking_for_a_move_that_is_made(stage, lagging):
    moved, _ = await lagging.move("x")
    assert asks(lagging.board(moved), moved)
    stage.skipped += 16
    await stage.until(lambda: not asks(lagging.board(moved), moved))
