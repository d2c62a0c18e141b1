"""Standings, notices of the next game, and erasing."""

import asyncio
import json
from functools import partial

from tests.support.stage import readable, says
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.store.tables import TableStore
from tgbot.tables import ratings


def standings(party):
    stored = party.stage.redis.hgetall(f"{party.stage.prefix}standings:{party.chat.id}")
    return {key: json.loads(value) for key, value in stored.items() if key.count(":") == 1}


async def finish(party):
    """Anna wins, as the other side reaches the limit at once."""
    await party.deal((5, 8, 7, 2), *[(10, 10, 2, 2)] * (len(party.people) - 1))
    await party.say(party.people[0], "/number 5278")
    await party.say(party.people[1], "/number 1122")
    await party.stage.until(
        lambda: not any(key.startswith("table:") for key in party.stage.stored_keys)
    )


async def test_top_and_me(stage):
    party = await stage.party(2)
    await finish(party)
    await finish(party)

    (top,) = await party.say(party.admin, "/top")
    assert top.text.index("Anna") < top.text.index("Борис")
    for chat in (party.chat, party.private(party.people[0])):
        me, *_ = await party.say(party.people[0], "/me", chat)
        assert "2 wins in 2 games" in readable(me.text)


async def test_computers_are_not_ranked_and_beating_them_earns_no_rating(stage):
    party = await stage.party(1)
    await party.begin("digits", computers=2)
    await party.play()
    (standing,) = (await stage.until(lambda: standings(party))).values()
    assert (standing["games"], standing["mu"]) == (1, 25)


async def test_a_result_counts_once_however_often_it_is_attended_to(stage, monkeypatch):
    async def crash_before_deleting(*_, **__):
        return False

    party = await stage.party(2)
    await party.begin("digits")
    store, table_id = stage.service.courier.store, party.table_id
    monkeypatch.setattr(TableStore, "clear_away", crash_before_deleting)
    await party.play()
    counted = await stage.until(lambda: standings(party))

    await stage.start()
    await stage.skip(60)
    store = stage.service.courier.store
    loaded = await store.tables.load(table_id)
    again = partial(
        store.standings.count,
        loaded.table,
        party.chat.id,
        loaded.revision,
        partial(ratings.after_game, loaded.table),
    )

    assert await asyncio.gather(again(), again()) == [False, False]
    assert standings(party) == counted
    assert [each["games"] for each in counted.values()] == [1, 1]


async def test_notify_tells_in_private_once(stage):
    party = await stage.party(2)
    opener, waiting = party.people
    (reply,) = await party.say(waiting, "/notify")
    assert says(reply, notices.WILL_NOTIFY)
    before = len(party.private(waiting).messages)

    for _ in range(2):
        await party.say(opener, "/digits")
        await party.say(opener, "/stop")

    (notice,) = party.private(waiting).messages[before:]
    assert "Friends" in notice.text


async def test_privacy_erases_the_pressers_part_alone(stage):
    party = await stage.party(2)
    person, other = party.people
    await finish(party)
    await party.whisper(person, "/lang ru")
    await party.say(person, "/notify")
    await party.begin("digits")

    await party.say(other, "/privacy")
    assert says(await party.confirm(person, intents.Erase), notices.ERASED, "ru")
    await party.play()
    await stage.until(lambda: not any(key.startswith("table:") for key in stage.stored_keys))

    assert list(standings(party)) == [f"digits:{other.id}"]
    assert standings(party)[f"digits:{other.id}"]["games"] == 2
    lasting = {key for key in stage.stored_keys if not key.startswith(("seen:", "budget:"))}
    assert not any(str(person.id) in key or key.startswith("notify") for key in lasting)


async def test_a_game_that_was_left_does_not_bring_erased_data_back(stage):
    party = await stage.party(2)
    person, other = party.people
    await party.begin("digits")
    await party.say(person, "/leave")
    await party.say(person, "/privacy")
    await party.confirm(person, intents.Erase)

    await party.play()
    assert list(await stage.until(lambda: standings(party))) == [f"digits:{other.id}"]


async def test_a_damaged_standing_does_not_take_the_others_with_it(stage):
    party = await stage.party(2)
    await finish(party)
    stage.redis.hset(
        f"{stage.prefix}standings:{party.chat.id}", f"digits:{party.people[1].id}", "{"
    )

    (top,) = await party.say(party.admin, "/top")
    assert "Anna" in top.text
    await finish(party)
    assert sorted(each["games"] for each in standings(party).values()) == [1, 2]
    assert "{" in stage.redis.hvals(f"{stage.prefix}standings:{party.chat.id}")
