import asyncio
from contextlib import suppress

import pytest

from tests.operations.helpers import COUNT, GET, SET, once_available, until
from tests.support.redis_server import SentinelCluster
from tgbot.store.redis.connection import Connection, Script, StoreUnavailable

ADD = Script("#!lua\nreturn redis.call('SADD', 'written', ARGV[1])")


@pytest.fixture
def cluster(tmp_path):
    with SentinelCluster(tmp_path, password="data-secret", sentinel_password="guard") as cluster:
        yield cluster


@pytest.fixture
async def connection(cluster):
    async with Connection(cluster.url) as connection:
        yield connection


@pytest.mark.parametrize("fault", ["kill", "freeze"])
async def test_a_failover_loses_no_confirmed_write(cluster, connection, fault):
    confirmed = []

    async def write(writer):
        for number in range(10**9):
            with suppress(StoreUnavailable):
                await connection.run(ADD, f"{writer}-{number}", replicated=True)
                confirmed.append(f"{writer}-{number}".encode())

    writers = [asyncio.create_task(write(writer)) for writer in range(8)]
    await until(lambda: len(confirmed) > 200)
    old_primary = cluster.primary
    getattr(old_primary, fault)()
    before = len(confirmed)
    await until(lambda: len(confirmed) > before + 200)
    for writer in writers:
        writer.cancel()
    await asyncio.wait(writers)

    assert cluster.primary is not old_primary
    assert cluster.client().smembers("written") >= set(confirmed)


async def test_a_write_that_no_replica_has_is_not_confirmed(cluster, connection):
    primary = cluster.primary
    await connection.run(SET, "key", "copied", replicated=True)
    for server in {*cluster.servers} - {primary}:
        server.freeze()

    with pytest.raises(StoreUnavailable, match="no replica"):
        await connection.run(SET, "key", "alone", replicated=True)
    # Nor may another worker vouch for it, by finding that it was already applied.
    async with Connection(cluster.url) as other_worker:
        assert await other_worker.run(GET, "key") == b"alone"
        with pytest.raises(StoreUnavailable, match="no replica"):
            await other_worker.run(GET, "key", replicated=True)


async def test_sentinels_that_are_down_are_passed_over(cluster, connection):
    cluster.sentinels[0].freeze()
    cluster.sentinels[1].kill()
    assert await once_available(lambda: connection.run(COUNT)) == 1


async def test_a_wrong_service_name_is_explained(cluster):
    async with Connection(cluster.url.replace("/tgbot", "/other")) as connection:
        with pytest.raises(StoreUnavailable, match="No such master"):
            await connection.run(COUNT)
