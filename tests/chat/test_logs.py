"""Each game's log."""

import pytest

from tests.support.stage import says
from tgbot.games import GAMES
from tgbot.games.digits.model import Place, TakeBack
from tgbot.reception import intents
from tgbot.store import logs
from tgbot.store.keyspace import Keyspace
from tgbot.tables.log import replay
from tgbot.tables.timing import DAY


async def replayed(stage, table_id):
    return list(replay(await stage.service.courier.store.logs.read(table_id)))[-1].table


@pytest.mark.parametrize("game", GAMES)
async def test_a_log_replays_the_game_at_every_point_and_stays_for_30_days(stage, game):
    party = await stage.party(3)
    await party.begin(game, computers=1)
    table_id, key = party.table_id, f"{stage.prefix}log:{party.table_id}"
    await stage.until(lambda: party.mover)
    await party.say(party.waiting, "/leave")
    assert await replayed(stage, table_id) == party.table
    stage.redis.expire(key, DAY)

    await party.play()

    assert GAMES[game].result((await replayed(stage, table_id)).state)
    assert 30 * DAY - 60 < stage.redis.ttl(key) <= 30 * DAY
    (privacy,) = await party.say(party.admin, "/privacy")
    assert says(
        privacy, "I keep each game's deal, players, moves and group for 30 days after it ends."
    )


@pytest.mark.parametrize("when", ["in the lobby", "in the game", "afterwards"])
async def test_erasing_takes_the_person_out_of_the_log(stage, when):
    party = await stage.party(3)
    person = party.people[0]
    await party.say(person, "/privacy")
    steps = {
        "in the lobby": lambda: party.lobby("society"),
        "in the game": lambda: party.press(person, intents.Begin),
        "afterwards": party.play,
    }
    table_id = None
    for name, step in steps.items():
        await step()
        table_id = table_id or party.table_id
        if name == when:
            await party.confirm(person, intents.Erase)

    stored = " ".join(stage.redis.lrange(f"{stage.prefix}log:{table_id}", 0, -1))
    assert str(person.id) not in stored
    assert (person.name in stored, party.people[1].name in stored) == (False, True)
    assert f"logs:{person.id}" not in stage.stored_keys
    assert GAMES["society"].result((await replayed(stage, table_id)).state)


async def test_endless_tapping_does_not_grow_a_log_without_end(stage):
    party = await stage.party(2)
    await party.deal()
    key = f"{stage.prefix}log:{party.table_id}"
    stage.redis.rpush(key, *["[]"] * (logs.LONGEST_LOG - 2))
    for move in (Place(0), TakeBack(), Place(1)):
        await party.move(party.mover, move)
    assert (stage.redis.llen(key), party.state.drafts[0].order) == (logs.LONGEST_LOG, (1,))


async def test_a_log_is_packed_as_it_grows_and_at_its_end(stage):
    party = await stage.party(4)
    await party.begin("society")
    table_id, key = party.table_id, f"{stage.prefix}log:{party.table_id}"
    await party.play(turns=logs.LINES_TO_PACK + 5)
    await stage.until(lambda: stage.redis.llen(key) < logs.LINES_TO_PACK / 2)
    assert await replayed(stage, table_id) == party.table

    await party.play()
    await stage.until(lambda: stage.redis.llen(key) == 2)
    assert GAMES["society"].result((await replayed(stage, table_id)).state)
    assert stage.redis.ttl(key) > DAY


@pytest.mark.parametrize("meanwhile", ["a move", "an erasure", "another packing"])
async def test_packing_loses_nothing_that_happens_meanwhile(stage, monkeypatch, meanwhile):
    party = await stage.party(3)
    await party.begin("society")
    await party.play(turns=5)
    store, table_id, run = stage.service.courier.store.logs, party.table_id, Keyspace.run

    async def interrupted(keys, script, *arguments, **options):
        if script is logs._PACK:
            monkeypatch.setattr(Keyspace, "run", run)
            if meanwhile == "another packing":
                await store.pack(table_id)
            if meanwhile == "an erasure":
                await store.erase(party.people[0].id)
            else:
                await party.play(turns=6)
        return await run(keys, script, *arguments, **options)

    monkeypatch.setattr(Keyspace, "run", interrupted)
    await store.pack(table_id)

    table = await replayed(stage, table_id)
    assert table.state == party.state
    assert (table.seats[0].name == "") == (meanwhile == "an erasure")
