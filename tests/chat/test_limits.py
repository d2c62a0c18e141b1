"""One person cannot spend what belongs to everyone."""

import asyncio
import itertools

import pytest

from tests.support.players import buttons_for
from tests.support.stage import explains, says
from tgbot.games.society.model import Bid
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.store.budgets import BudgetStore, Rates
from tgbot.store.keyspace import Keyspace
from tgbot.store.line import Urgency
from tgbot.store.redis.connection import Connection
from tgbot.store.tables import TABLES_PER_PERSON
from tgbot.tables.faults import TableFault


@pytest.fixture
async def party(stage):
    """Set up at speed, then left with the default limits."""
    await stage.start(default_turn=3600)
    party = await stage.party(3)
    await party.auction()
    await stage.start({"group_rate": 20, "private_rate": 60})
    return party


async def taps(party, person, count):
    glance = buttons_for(party.board, intents.Glance)[0]
    presses = [party.telegram.press(person, party.board, glance) for _ in range(count)]
    return await asyncio.gather(*(press.answered() for press in presses))


async def test_someone_taps_thirty_times_and_then_plays(party):
    assert all(answer.alert for answer in await taps(party, party.mover, 30))
    await party.move(party.mover, Bid(1))
    assert party.table.moves == 1


async def test_hammering_is_refused_and_the_others_play_on(party):
    answers = await taps(party, party.waiting, 200)
    assert sum(says(answer, notices.TOO_FAST) for answer in answers) > 100
    await party.move(party.mover, Bid(1))
    assert party.table.moves == 1


async def test_hammering_commands_spends_less_than_half_of_the_groups_allowance(stage, party):
    calls = len(stage.telegram.calls)
    commands = itertools.cycle(("/help", "/rules", "/board", "/bid 0", "/top", "/play"))
    for command in itertools.islice(commands, 50):
        stage.telegram.say(party.admin, party.chat, command)
    await stage.telegram.acknowledged()
    for _ in range(14):
        await stage.until(lambda: not stage.service.dispatcher.pump.tasks)
        await stage.pass_time(4)
    assert len(stage.writes_to(party.chat, calls)) < 10


async def test_one_person_sits_at_only_so_many_tables(stage):
    parties = [await stage.party(1, started=False) for _ in range(TABLES_PER_PERSON + 1)]
    person = parties[0].people[0]
    for party in parties[:-1]:
        await party.say(person, "/digits")

    (reply,) = await parties[-1].say(person, "/digits")
    assert explains(reply, TableFault.PERSON_BUSY, TABLES_PER_PERSON)
    await parties[0].say(person, "/leave")
    await parties[-1].say(person, "/digits")
    assert parties[-1].table is not None


async def greedy_sends(stage, rates, chats, seconds, bot=1):
    """The times of all the writes that two workers are permitted, on a simulated clock."""
    now, times = 1_000_000.0, []
    async with Connection(stage.redis_server.url) as connection:
        workers = [BudgetStore(Keyspace(connection, bot, lambda: now), rates) for _ in range(2)]
        for step, chat in zip(itertools.count(), itertools.cycle(chats), strict=False):
            permit = await workers[step % 2].spend(chat, "board", Urgency.NEEDED)
            if permit.granted:
                times.append(now + permit.wait)
            else:
                now += permit.wait + 1e-4
            if now > 1_000_000 + seconds:
                break
    return times


def most_within(times, seconds):
    return max(sum(start <= each <= start + seconds for each in times) for start in times)


async def test_the_private_and_total_allowances_are_kept(stage):
    assert 50 <= most_within(await greedy_sends(stage, Rates(20, 60, 30), [1], 130), 60) <= 60
    times = await greedy_sends(stage, Rates(20, 60, 30), range(1000, 9000), 5, bot=2)
    assert 20 <= most_within(times, 1) <= 30


async def turns_taken(stage, writers, rate=20, seconds=200):
    """When each write to one group is permitted and to whom, if all always want to write."""
    now, taken = 1_000_000.0, []
    asks_at = dict.fromkeys(writers, now)
    async with Connection(stage.redis_server.url) as connection:
        budgets = BudgetStore(Keyspace(connection, 1, lambda: now), Rates(rate, 60, 1000))
        while now < 1_000_000 + seconds:
            writer = min(asks_at, key=asks_at.get)
            now = asks_at[writer]
            permit = await budgets.spend(-1, writer, writers[writer])
            asks_at[writer] = now + permit.wait + 0.01
            if permit.granted:
                taken.append((now, writer))
    return taken


def longest_gap(taken, writer):
    times = [at for at, who in taken if who == writer]
    return max(later - earlier for earlier, later in itertools.pairwise(times))


async def test_replies_and_a_board_take_turns(stage):
    taken = await turns_taken(stage, {"reply": Urgency.REPLY, "board": Urgency.NEEDED})
    assert longest_gap(taken, "board") < 7
    assert longest_gap(taken, "reply") < 7


@pytest.mark.parametrize("rate", [1, 4, 10, 20, 60, 200])
async def test_a_groups_allowance_is_kept_and_spread_over_the_minute(stage, rate):
    taken = await turns_taken(stage, {"reply": Urgency.ASIDE, "board": Urgency.NEEDED}, rate)
    times = [at for at, _ in taken]
    assert 0.75 * rate <= most_within(times, 60) <= rate
    assert most_within(times, 5) <= max(1, rate // 4)
    assert max(later - earlier for earlier, later in itertools.pairwise(times)) < 1.6 * 60 / rate


async def test_tables_in_one_forum_take_turns(stage):
    taken = [who for _, who in await turns_taken(stage, dict.fromkeys("abc", Urgency.NEEDED))][2:]
    assert all(set(taken[at : at + 3]) == set("abc") for at in range(len(taken) - 3))


async def test_a_person_past_their_share_can_still_join_and_is_answered_in_their_language(stage):
    party = await stage.party(1, "ru")
    await party.lobby("digits")
    await party.whisper(party.admin, "/lang fa")
    await stage.start({"group_rate": 20})
    telegram, lobby = stage.telegram, party.board

    for _ in range(24):
        press = telegram.press(party.admin, lobby, buttons_for(lobby, intents.AddComputer)[0])
        answer = await press.answered()
    await telegram.press(party.admin, lobby, buttons_for(lobby, intents.Join)[0]).answered()

    assert says(answer, notices.TOO_FAST, "fa")
    assert party.table.seat_of(party.admin.id) == 1


async def test_a_board_that_waits_for_the_total_allowance_keeps_its_place_in_the_group(stage):
    now = 1_000_000.0
    async with Connection(stage.redis_server.url) as connection:
        budgets = BudgetStore(Keyspace(connection, 1, lambda: now), Rates(20, 60, 30))
        for _ in range(3):
            assert (await budgets.spend(-1, "reply", Urgency.ASIDE)).granted
        now += 3.7
        for person in range(1, 60):
            await budgets.spend(person, "hand", Urgency.NEEDED)

        put_off = await budgets.spend(-1, "board", Urgency.NEEDED)
        now += put_off.wait
        reply = await budgets.spend(-1, "reply", Urgency.ASIDE)
        board = await budgets.spend(-1, "board", Urgency.NEEDED)
    assert (put_off.granted, reply.granted, board.granted) == (False, False, True)


async def test_a_queue_that_expires_while_a_writer_joins_it_is_no_error(stage):
    """At very high rates it lives for a millisecond. With no interval at all, it always does so."""
    stage.redis.zadd("tgbot:1:queue:-1", {"board": 0})
    async with Connection(stage.redis_server.url) as connection:
        budgets = BudgetStore(Keyspace(connection, 1, lambda: 1.0), Rates(20, 60, 30, second=0))
        assert (await budgets.spend(-1, "mail", Urgency.REPLY)).granted
