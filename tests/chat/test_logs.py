"""Each game's log."""

import pytest

from tests.support.stage import says
from tgbot.games import GAMES
from tgbot.games.digits.model import Place, TakeBack
from tgbot.reception import intents
from tgbot.store import logs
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
