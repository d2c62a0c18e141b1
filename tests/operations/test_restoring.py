"""A backup is of one instant though it takes many, and a restore is whole or changes nothing."""

import asyncio
import gzip
import signal
from dataclasses import replace
from random import Random

import msgspec
import pytest

from tests.chat.test_contests import contest_in, pupil_of
from tests.chat.test_inline import begin as begin_inline
from tests.chat.test_lessons import solve
from tests.operations.helpers import until
from tests.support.keys import contents
from tests.support.players import buttons_for, newest_with
from tests.support.redis_server import RedisServer
from tests.support.stage import NAMES, Party
from tgbot.admin.access import console
from tgbot.admin.backup import backup, restore
from tgbot.reception import intents
from tgbot.settings import Settings
from tgbot.store.keyspace import Keyspace, writes
from tgbot.store.redis.connection import Connection, StoreUnavailable
from tgbot.store.snapshot import SnapshotError, taking
from tgbot.store.snapshot.file import write_file

PREFIX = "tgbot:12:"
CHANGE = writes("", "return redis.call(ARGV[3], unpack(ARGV, 4))")


@pytest.fixture
def server(tmp_path):
    with RedisServer(tmp_path / "server", "--appendfsync", "no") as server:
        yield server


@pytest.fixture
def settings(server):
    return Settings(token="12:token", redis_url=server.url)


def fill(client, logs, prefix=PREFIX, size=20):
    pipe = client.pipeline(transaction=False)
    for number in range(logs):
        pipe.rpush(f"{prefix}log:{number}", *[f"{number}".ljust(size)] * 10)
        pipe.hset(prefix + "standings:1", number, number).zadd(prefix + "week:1", {number: number})
        pipe.rpush(prefix + "log:long", number)
    pipe.expire(f"{prefix}log:1", 3600).execute()


def names_in(folder):
    return sorted(each.name for each in folder.iterdir())


def between_pieces(monkeypatch, act):
    async def interrupted(batches):
        async for batch in batches:
            yield batch
            await act()

    monkeypatch.setattr(
        taking, "write_file", lambda path, bot, batches: write_file(path, bot, interrupted(batches))
    )


async def test_whatever_changes_meanwhile_the_backup_is_of_its_first_instant(
    server, settings, tmp_path, monkeypatch
):
    client, chance, changes = server.client(), Random(1), []
    fill(client, 2000)
    then = contents(client, PREFIX)

    async def change():
        for _ in range(20):
            one, other = (f"{PREFIX}log:{chance.randrange(2500)}" for _ in range(2))
            command = chance.choice(
                [
                    ("RPUSH", one, "later"),
                    ("DEL", one, other),
                    ("EXPIRE", one, 99),
                    ("RENAME", one, other) if client.exists(one) else ("LPUSH", one, "new"),
                    ("HDEL", PREFIX + "standings:1", chance.randrange(2000)),
                    ("ZADD", PREFIX + "week:1", 5, chance.randrange(4000)),
                    ("LPOP", PREFIX + "log:long"),
                ]
            )
            changes.append(await Keyspace(connection, 12).run(CHANGE, *command))

    between_pieces(monkeypatch, change)
    async with Connection(server.url) as connection:
        await backup(settings, tmp_path / "backup")
    monkeypatch.undo()
    assert (len(changes) > 200, client.keys("*backup*")) == (True, [])
    assert contents(client, PREFIX) != then
    await restore(settings, tmp_path / "backup", replace=True)
    assert contents(client, PREFIX) == then
    assert names_in(tmp_path) == ["backup", "server"]


@pytest.mark.parametrize("mishap", ["restart", "standstill", "no COPY"])
async def test_a_backup_that_cannot_be_of_one_instant_fails_and_spoils_no_write(
    server, settings, tmp_path, monkeypatch, mishap
):
    client = server.client()
    fill(client, 500)

    async def happen():
        if mishap == "restart":
            server.stop()
            server.start()
        elif mishap == "standstill":
            client.delete(PREFIX + "backup")
        else:
            client.execute_command("ACL", "SETUSER", "default", "-copy")
            async with Connection(server.url) as connection:
                assert await Keyspace(connection, 12).run(CHANGE, "DEL", PREFIX + "log:5") == 1

    between_pieces(monkeypatch, happen)
    with pytest.raises(SnapshotError, match=r"broken off|cannot be used"):
        await backup(settings, tmp_path / "backup")
    assert names_in(tmp_path) == ["server"]


@pytest.mark.parametrize("state", [("maxmemory", 1), ("min-replicas-to-write", 1)])
async def test_a_redis_that_takes_no_writes_can_be_backed_up(server, settings, tmp_path, state):
    fill(client := server.client(), 50)
    then = contents(client, PREFIX)
    client.config_set(*state)
    await backup(settings, tmp_path / "backup")
    client.config_set(state[0], 0)
    client.flushall()
    await restore(settings, tmp_path / "backup", replace=False)
    assert contents(client, PREFIX) == then


async def test_an_older_backup_with_a_huge_key_in_one_piece_opens(server, settings, tmp_path):
    items = [b"%d" % number for number in range(20_000)]
    entries = [[b"log:a", "list", 9000, items], [b"workers", "zset", -1, [b"1", b"gone"]]]
    old = msgspec.msgpack.encode({"format": 2, "bot_id": 12, "entries": entries})
    (tmp_path / "old").write_bytes(gzip.compress(old))
    await restore(settings, tmp_path / "old", replace=False)
    assert contents(server.client(), PREFIX) == {PREFIX + "log:a": (items, True)}


@pytest.mark.parametrize("content", [b"", b"\xc1", b"7", b"\x80", b"\x81\xa6format\xa1x", b"text"])
async def test_another_gzip_file_is_no_backup(settings, tmp_path, content):
    (tmp_path / "file").write_bytes(gzip.compress(content))
    with pytest.raises(SnapshotError, match="not a whole file"):
        await restore(settings, tmp_path / "file", replace=True)


@pytest.mark.parametrize("share", [0.3, 0.85], ids=["far too small", "found out by trying"])
@pytest.mark.parametrize("had_data", [True, False])
async def test_too_little_memory_changes_nothing(server, settings, tmp_path, share, had_data):
    client = server.client()
    empty = client.info()["used_memory"]
    fill(client, 10_000)
    needed = client.info()["used_memory"] - empty
    await backup(settings, tmp_path / "large")
    client.flushall()
    if had_data:
        fill(client, 30, size=5)
    then = contents(client, PREFIX)
    client.config_set("maxmemory", int(empty + share * needed))

    words = "needs more than" if share < 0.5 else "memory for this backup"
    with pytest.raises(SnapshotError, match=f"{words}.*Nothing was changed"):
        await restore(settings, tmp_path / "large", replace=had_data)
    assert contents(client, PREFIX) == then
    assert names_in(tmp_path) == ["large", "server"]


async def test_the_new_data_needs_no_room_beside_the_old(server, settings, tmp_path):
    fill(client := server.client(), 10_000, size=60)
    await backup(settings, tmp_path / "backup")
    client.config_set("maxmemory", int(1.25 * client.info()["used_memory"]))
    await restore(settings, tmp_path / "backup", replace=True)
    assert client.dbsize() == 10_003


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
async def test_a_restore_that_is_stopped_halfway(tgbot, telegram, server, number):
    tgbot.settings["TGBOT_REDIS_URL"] = server.url
    client, prefix = server.client(), f"tgbot:{telegram.bot.id}:"
    fill(client, 30_000, prefix)
    await tgbot.finish("backup", "large")
    client.flushall()
    fill(client, 30, prefix, size=5)
    then = contents(client, prefix)

    run = await tgbot.start("restore", "large", "--replace")
    await until(lambda: client.dbsize() > 100)
    await run.stop(number)

    if number == signal.SIGKILL:
        (kept,) = tgbot.folder.glob("before-restore-*")
        for command in (["run"], ["check"], ["stats"], ["backup", "part"]):
            status, output = await tgbot.finish(*command)
            assert (status, "A restore has not finished" in output) == (1, True)
            assert command[0] == "backup" or str(kept) in output
        assert (await tgbot.finish("restore", kept))[0] == 0
    else:
        assert "Nothing was changed" in run.output
    assert {k: v for k, v in contents(client, prefix).items() if k != prefix + "clock"} == then
    assert not list(tgbot.folder.glob("before-restore-*"))


async def test_if_redis_goes_in_mid_restore_the_old_data_is_named(server, settings, tmp_path):
    fill(client := server.client(), 10_000)
    await backup(settings, tmp_path / "backup")
    restoring = asyncio.create_task(restore(settings, tmp_path / "backup", replace=True))
    await until(lambda: client.exists(PREFIX + "restoring"))
    server.kill()
    with pytest.raises(SnapshotError, match=r"has not finished.*before-restore-12-"):
        await restoring
    assert len(list(tmp_path.glob("before-restore-*"))) == 1


async def test_finishing_a_broken_restore_keeps_the_old_data_unless_told_to_discard_it(
    server, settings, tmp_path, caplog
):
    fill(client := server.client(), 5)
    for name in ("old", "other"):
        await backup(settings, tmp_path / name)
    for discards in (False, True):
        client.set(PREFIX + "restoring", str(tmp_path / "old"))
        await restore(settings, tmp_path / "other", replace=discards)
        assert (tmp_path / "old").exists() != discards
    assert caplog.text.count(f"still in {tmp_path / 'old'}") == 1


async def test_an_empty_redis_that_was_looked_at_pushes_out_no_good_backup(
    server, settings, tmp_path
):
    fill(client := server.client(), 5)
    await backup(settings, tmp_path / "kept", keep=1)
    (good,) = (tmp_path / "kept").iterdir()
    saved = good.read_bytes()
    client.flushall()
    async with console(settings):
        assert client.dbsize()
    with pytest.raises(SnapshotError, match="holds nothing"):
        await backup(settings, tmp_path / "kept", keep=1)
    assert good.read_bytes() == saved


async def test_a_connection_for_long_work_does_not_reconnect(server):
    async with Connection(server.url, reconnects=False) as connection:
        await connection.command("PING")
        server.restart()
        for _ in range(2):
            with pytest.raises(StoreUnavailable):
                await connection.command("PING")


async def wind_back(stage, file):
    await stage.stop()
    await restore(replace(stage.settings, backup_dir=None), file, replace=True)
    await stage.start()
    await stage.settle()


async def test_a_contest_that_a_restore_reopens_is_shown_again(stage, tmp_path):
    teacher = await stage.solo()
    first = await contest_in(stage, teacher, "/contest 1")
    await solve(await pupil_of(stage, first, "Early"), 1)
    await stage.until(lambda: not stage.redis.keys("*:table:*"))
    await backup(stage.settings, tmp_path / "backup")
    await teacher.say(teacher.admin, "/stop")
    await stage.until(lambda: teacher.chat.messages[-1].document)

    await wind_back(stage, tmp_path / "backup")

    again = await stage.until(lambda: newest_with(teacher.chat, intents.EndContest))
    assert again is teacher.chat.messages[-1]
    await teacher.confirm(teacher.admin, intents.EndContest, again)
    await stage.until(lambda: teacher.chat.messages[-1].document)
    assert "Early" in teacher.last.text


async def test_an_inline_message_is_wound_back_too(stage, tmp_path):
    await stage.start()
    await stage.until(lambda: stage.telegram.inline_mode)
    people = [stage.telegram.add_person(name) for name in NAMES[:2]]
    party = Party(stage, stage.telegram.add_group("No bot here", people), people, people[0])
    message = await begin_inline(party)
    await backup(stage.settings, tmp_path / "backup")
    await party.play()

    await wind_back(stage, tmp_path / "backup")

    assert buttons_for(message, intents.Play)
