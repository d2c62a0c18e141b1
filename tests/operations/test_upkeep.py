"""The bot backs itself up, and its owner hears of each trouble once, and of its end once."""

import asyncio
import json
import logging
import time
from dataclasses import replace

import pytest

from tests.chat.test_webhook import fetch, webhook_settings
from tests.operations.helpers import until
from tests.support.players import buttons_for, move_buttons
from tests.support.ports import HOST, free_port
from tests.support.redis_server import RedisServer
from tests.support.stage import Party, readable, says
from tgbot.admin.backup import restore
from tgbot.games.society.model import Bid
from tgbot.hosting import overview
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.service import Tuning, serving
from tgbot.store.disk import Disk
from tgbot.tables.timing import DAY, HOUR

BRISK = {"watch": 0.1, "first_backup": 0.05, "told_outage": 5}


class Owner(Party):
    def __init__(self, stage):
        person = stage.telegram.add_person("Olga")
        super().__init__(stage, stage.telegram.private_chat(person), [person], person)
        self.chat.bot_status = "member"

    @property
    def told(self):
        texts = [readable(each.text) for each in self.chat.messages if each.from_bot]
        return [text for text in texts if text.startswith(("⚠️", "🟢"))]

    async def hears(self, *sentences):
        """These and no more, even some looks later."""
        await self.stage.until(lambda: len(self.told) >= len(sentences))
        await asyncio.sleep(6 * BRISK["watch"])
        assert len(self.told) == len(sentences), self.told
        assert all(map(str.__contains__, self.told, sentences)), self.told


@pytest.fixture
async def owner(stage):
    owner = Owner(stage)
    await stage.start({"owner": (owner.admin.id,), "listen": (HOST, free_port())}, **BRISK)
    return owner


@pytest.fixture
async def party(stage, owner):
    party = await stage.party(3)
    await party.auction()
    return party


async def go_on(stage, seconds):
    """In steps too short to be an outage of the bot's own."""
    for _ in range(0, seconds, 4):
        stage.skipped += 4
        await stage.until(
            lambda: float(stage.redis.hget(f"{stage.prefix}upkeep", "looked_at")) > stage.now() - 1
        )


async def test_status_is_for_the_owner_in_private(stage, owner, party):
    (status,) = await owner.say(owner.admin, "/status")
    for line in ("I know of no trouble", "Open tables: 1", "in play: 1", "People playing: 3"):
        assert line in readable(status.text)
    assert "15" not in status.text
    await party.say(party.admin, "/stop")
    await owner.press(owner.admin, intents.Show, status)
    assert "Open tables: 0" in readable(status.text)

    stranger = party.people[0]
    (refusal,) = await party.whisper(stranger, "/status")
    assert readable(refusal.text).endswith(f"TGBOT_OWNER={stranger.id}")
    forged = await party.tap(stranger, refusal, status.buttons[0][0])
    assert "Open tables" not in forged.text + party.hand(stranger).text
    assert await party.say(stranger, "/status") == []
    stage.telegram.join(owner.admin, party.chat)
    assert says((await party.say(owner.admin, "/status"))[0], notices.IN_PRIVATE)
    menus = [each.params for each in stage.telegram.calls if each.method == "setMyCommands"]
    with_status = [each["scope"] for each in menus if "'status'" in str(each["commands"])]
    assert with_status == [{"type": "chat", "chat_id": owner.chat.id}]


@pytest.mark.logs_errors
async def test_a_table_set_aside_is_told_once_by_two_workers_and_across_a_restart(
    stage, owner, party
):
    await stage.start(webhook_settings())
    other = replace(stage.settings, listen=(HOST, free_port()))
    key, sound = party.key, stage.redis.hget(party.key, "record")
    async with serving(other, Tuning(timing=stage.timing, clock=stage.now)):
        stage.redis.hset(key, "record", "{")
        await party.tap(party.mover, party.board, move_buttons(party.board, "b")[0])
        await owner.hears("Tables set aside after a fault: 1")
    await stage.start()
    await owner.hears("Tables set aside")
    assert buttons_for(owner.last, intents.Show, menu="status")
    stage.redis.hset(key, "record", sound)
    await party.say(party.admin, "/board")
    await owner.hears("Tables set aside", "No table is set aside")


async def test_newcomers_turned_away(stage, owner, operate):
    await stage.start({"total_rate": 30})
    stage.redis.hset(stage.prefix + "load", mapping={"rate": 99, "at": stage.now(), "memory": 20})
    newcomer = await stage.solo()
    for _ in range(2):
        await newcomer.say(newcomer.admin, "/digits")
    await owner.hears("turning new tables away")
    await go_on(stage, 64)
    await owner.hears("turning new tables away", "open again")

    await operate("drain")
    await owner.hears("", "")
    await newcomer.say(newcomer.admin, "/digits")
    await owner.hears("", "", "tgbot drain --off")
    await operate("drain", "--off")
    await owner.hears("", "", "", "open again")


async def test_redis_filling_up_shows_everywhere(stage, owner, party, operate, caplog):
    caplog.set_level(logging.INFO)
    for number in range(300):
        stage.redis.setrange(f"ballast {number}", 100_000, "x")
    stage.redis.config_set("maxmemory", int(stage.redis.info()["used_memory"] / 0.93))
    await owner.hears("% full")
    stage.redis.config_set("maxmemory", 20_000_000)
    await owner.hears("% full", "no move can be saved")

    assert "TROUBLE: Redis's memory is full" in await operate("stats")
    assert "It waits for Redis" in await operate("table", party.table_id, settle=False)
    assert (await fetch(stage, "/readyz"))[0] == 503
    assert "tgbot_store_up 0" in (await fetch(stage, "/metrics"))[1]
    stage.telegram.say(owner.admin, owner.chat, "/status")
    await asyncio.sleep(2.5)
    assert sum("Open tables" in each.text for each in owner.chat.messages) == 1
    assert ("memory is full" in caplog.text, "serves again" in caplog.text) == (True, False)

    stage.redis.config_set("maxmemory", 0)
    await owner.hears("", "", "again", "again")
    await until(lambda: "Redis serves again" in caplog.text)
    assert json.loads(await operate("stats", "--json"))["troubles"] == []


async def test_a_disk_that_is_nearly_full(stage, owner, tmp_path, monkeypatch):
    free = 10**10
    monkeypatch.setattr(overview, "disk_of", lambda _: Disk(free, 10**11))
    await stage.start({"backup_dir": tmp_path / "<backups>"})
    await owner.say(owner.admin, "/lang ru")
    await owner.hears()
    for free in (9 * 10**8, 11 * 10**8, 9 * 10**8):  # noqa: B007
        await owner.hears("Осталось мегабайт: 900")
    assert owner.told[0].endswith(str(tmp_path / "<backups>"))
    free = 10**10
    await owner.hears("", "снова достаточно")


async def test_telegram_away_shows_and_is_told_only_afterwards(
    stage, owner, party, operate, caplog
):
    await stage.start(outage=3)
    fault = stage.telegram.inject("5xx", times=None)
    stage.telegram.updates.interrupt_poll()
    stage.service.arrivals.doubt()
    await stage.until(lambda: stage.telegram.faults.struck["5xx"] > 3)
    await go_on(stage, 40)
    await stage.service.courier.store.clock.agree()
    stats, table = [
        await operate(*each, settle=False) for each in (["stats"], ["table", party.table_id])
    ]
    assert "TROUBLE: I cannot reach Telegram" in stats
    assert "It waits for Telegram" in table
    fault.lift()
    await owner.hears("I can reach Telegram again")
    assert caplog.text.count("Updates are not arriving") == 1
    assert 28 < int(owner.told[0].split()[-2]) < 60
    assert "It waits for 'Anna'" in await operate("table", party.table_id, settle=False)


async def test_redis_away_is_told_without_it(stage, owner, party):
    await owner.say(owner.admin, "/lang fa")
    await asyncio.sleep(3 * BRISK["watch"])
    stage.redis_server.kill()
    await asyncio.sleep(3 * BRISK["watch"])
    stage.skipped += 20
    await owner.hears("در دسترس نیست")
    stage.redis_server.start()
    await owner.hears("", "ردیس دوباره در دسترس است")
    await party.move(party.mover, Bid(1))


async def test_a_long_stop_is_told_and_waits_for_the_owner_to_press_start(stage, owner):
    owner.chat.bot_status = "left"
    await owner.hears()
    await stage.stop()
    stage.skipped += 3 * HOUR
    await stage.start()
    await owner.hears()
    await owner.say(owner.admin, "/start")
    await owner.hears("I am running again. The break: about 3 hours")


def dated(folder, telegram, days_ago):
    moment = time.strftime("%Y%m%d-%H%M%S", time.gmtime(time.time() - days_ago * DAY))
    (path := folder / f"tgbot-{telegram.bot.id}-{moment}.backup").touch()
    return path


async def test_one_backup_a_day_and_a_week_of_them(stage, owner, party, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    (notes := folder / "notes.txt").touch()
    old = [dated(folder, stage.telegram, days + 0.01) for days in range(1, 10)]
    await stage.start({"backup_dir": folder})
    await stage.until(lambda: not old[6].exists() and not old[-1].exists())
    (new,) = set(folder.iterdir()) - {notes, *old[:6]}
    assert all(each.exists() for each in old[:6])

    await stage.start()
    await asyncio.sleep(1.5)
    assert set(folder.iterdir()) == {notes, new, *old[:6]}
    assert "Since the last daily backup" in (await owner.say(owner.admin, "/status"))[0].text
    with RedisServer(tmp_path / "other") as other:
        await restore(replace(stage.settings, redis_url=other.url), new, replace=False)
        assert other.client().exists(party.key)


@pytest.mark.logs_errors
async def test_a_failed_backup_is_told_and_tried_again(stage, owner, tmp_path):
    (in_the_way := tmp_path / "file").touch()
    await stage.start({"backup_dir": in_the_way / "backups"})
    await owner.hears("not a directory")
    in_the_way.unlink()
    await owner.hears("The daily backup has failed", "no longer fails")
    assert len(list(in_the_way.glob("backups/*.backup"))) == 1


async def test_the_private_redis_is_backed_up_unasked_even_with_telegram_away(tgbot, telegram):
    telegram.inject("5xx", times=None)
    await tgbot.start("run")
    await until(lambda: list(tgbot.data_dir.glob("backups/tgbot-*.backup")))
    assert json.loads((await tgbot.finish("stats", "--json"))[1])["workers"] == 1


async def test_an_erased_name_leaves_the_append_only_file(stage, owner):
    def is_on_disk(person):
        files = stage.redis_server.folder.glob("appendonlydir/*.aof")
        return any(person.name.encode() in each.read_bytes() for each in files)

    stage.redis.config_set("aof-use-rdb-preamble", "no")
    party = await stage.party(2, names=("Zuleika", "Quirinus"))
    await party.begin("digits")
    await party.play()
    await stage.until(lambda: party.table is None and not stage.redis.keys("*:table:*"))
    for person, later in zip(party.people, (0, HOUR), strict=True):
        assert is_on_disk(person)
        # As a backup that was killed would leave it.
        stage.redis.set(f"{stage.prefix}backup:{person.id}", person.name)
        await party.whisper(person, "/privacy")
        await Party(stage, party.private(person), [person], person).confirm(person, intents.Erase)
        if later:
            await asyncio.sleep(1)
            assert stage.redis.info()["aof_rewrites"] == 1
            stage.skipped += later
        await stage.until(lambda: not stage.redis.hexists(stage.prefix + "upkeep", "erased_at"))
        assert not is_on_disk(person)
