"""A dead worker's deliveries are taken over without waiting for their leases, and checked again."""

import pytest

from tgbot.hosting.background import Alarm
from tgbot.hosting.heartbeat import Heartbeat


def hold_board(stage, party, lease):
    job = f"board:{party.table_id}:0"
    stage.redis.hset(stage.prefix + "leases", job, lease)
    stage.redis.zadd(stage.prefix + "owed", {job: stage.now() + 600})
    return job


async def test_a_dead_workers_late_write_is_put_right(stage):
    party = await stage.party(2)
    await party.lobby("digits")
    board = party.board
    right, board.text, board.html = board.text, "Stale", "Stale"
    hold_board(stage, party, "dead.0123")
    await stage.until(lambda: board.text == right)
    await stage.settle()

    board.text = board.html = "What the dead worker had sent"
    await stage.skip(601)
    await stage.until(lambda: board.text == right)
    assert not stage.redis.exists(stage.prefix + "doubts")


@pytest.mark.parametrize("lease", ["a11e.0123", "a11e.0123!", "0123456789ab"])
async def test_a_living_workers_lease_is_left_alone_and_so_is_an_earlier_releases(stage, lease):
    party = await stage.party(2)
    await party.lobby("digits")
    store = stage.service.courier.store
    stage.redis.zadd(stage.prefix + "workers", {"a11e": stage.now() + 600})
    job = hold_board(stage, party, lease)
    assert not await store.jobs.take_over(600)
    assert stage.redis.hget(stage.prefix + "leases", job) == lease


async def test_a_worker_whose_own_heartbeat_is_old_takes_nothing_over(stage):
    party = await stage.party(2)
    await party.lobby("digits")
    stage.service._heartbeat._judges_from = float("inf")
    hold_board(stage, party, "dead.0123")
    jobs = stage.service.courier.store.jobs
    assert (await jobs.take_over(0), await jobs.take_over(600)) == (False, True)


async def test_after_an_outage_nobody_is_taken_for_dead_at_once(stage, monkeypatch):
    await stage.start()
    store, judged, moments = stage.service.courier.store, [], [0, 1, 9, 10, 12, 14, 15]

    async def take_over(silence):
        judged.append(now)

    monkeypatch.setattr(stage.service._heartbeat, "_judges_from", float("inf"))
    monkeypatch.setattr(store.jobs, "take_over", take_over)
    heartbeat = Heartbeat(store, "test", Alarm(store.clock), lambda: now)
    for now in moments:  # noqa: B007
        await heartbeat.beat()
    assert judged == [1, 15]
