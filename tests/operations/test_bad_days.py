"""Damage, deletion, signals and failures end in a way that the operator can see and mend."""

import asyncio
import logging
import shutil
import signal

import pytest

from tests.chat.test_webhook import SECRET, fetch, webhook_settings
from tests.operations.helpers import fetch_metrics, until
from tests.operations.one_game import Game
from tests.support.alerts import samples_in
from tests.support.players import move_buttons
from tests.support.ports import HOST, free_port
from tests.support.redis_server import RedisServer
from tests.support.stage import says
from tgbot import connections
from tgbot.screens import notices
from tgbot.service import StartupError


def journal_of(tgbot):
    return max(tgbot.data_dir.glob("appendonlydir/*.incr.aof"))


@pytest.mark.parametrize("tail", [bytes(512), b"*1\r\n$5\r\nMULTI\r\n*3\r\n$4\r\nHSET\r\n$9\r\nab"])
async def test_a_torn_end_is_mended_with_a_copy_kept(tgbot, telegram, tail):
    bot = await tgbot.serve()
    game = await Game.begin(telegram)
    await bot.stop()
    torn = journal_of(tgbot).read_bytes() + tail
    journal_of(tgbot).write_bytes(torn)

    bot = await tgbot.serve()
    await game.move()
    assert f"last {len(tail)} bytes are dropped" in bot.output
    assert [copy.read_bytes() for copy in tgbot.data_dir.glob("torn-*")] == [torn]


async def test_worse_damage_is_left_alone_and_a_backup_restores_over_it(tgbot, telegram):
    bot = await tgbot.serve()
    game = await Game.begin(telegram)
    await tgbot.finish("backup", "good")
    await game.move()
    await bot.stop()
    whole = journal_of(tgbot).read_bytes()
    # From a command's start, since Redis does not notice damage that lies within one value.
    middle = whole.index(b"\r\n*", len(whole) // 2) + 2
    damaged = whole[:middle] + bytes(512) + whole[middle + 512 :]
    journal_of(tgbot).write_bytes(damaged)

    status, output = await tgbot.finish("run")
    assert (status, "tgbot restore" in output, "overcommit" in output) == (1, True, False)
    assert (await tgbot.finish("restore", "good", "--replace"))[0] == 0
    assert damaged in [each.read_bytes() for each in tgbot.data_dir.glob("damaged-*/*.aof")]

    later = game.board
    await tgbot.serve()
    await telegram.until(lambda: game.board not in (later, None))
    await telegram.until(
        lambda: any(says(m, notices.WOUND_BACK, "fa") for m in later.chat.messages)
    )
    await game.move()


async def test_a_deleted_data_folder_is_written_back_and_the_bot_exits(tgbot, telegram):
    listen = f"{HOST}:{free_port()}"
    bot = await tgbot.serve(TGBOT_LISTEN=listen, TGBOT_APP_URL=f"http://{listen}/app/")
    game = await Game.begin(telegram)
    await game.move()
    await until(lambda: list(tgbot.data_dir.glob("backups/*.backup")))
    shutil.rmtree(tgbot.data_dir)
    assert await bot.status() == 1
    assert "written back" in bot.output
    await tgbot.serve()
    await game.move()


async def test_a_restore_is_refused_while_a_worker_runs(tgbot, telegram, tmp_path):
    with RedisServer(tmp_path / "shared") as redis:
        tgbot.settings["TGBOT_REDIS_URL"] = redis.url
        bot = await tgbot.serve()
        game = await Game.begin(telegram)
        await tgbot.finish("backup", "old")
        await game.move()
        status, output = await tgbot.finish("restore", "old", "--replace")
        assert (status, "Stop every worker" in output) == (1, True)
        await game.move()
        await bot.stop(signal.SIGKILL)
        assert (await tgbot.finish("restore", "old", "--replace"))[0] == 0


async def test_a_folder_keeps_the_last_few_backups(tgbot, telegram):
    await tgbot.serve()
    folder = tgbot.folder / "backups"
    folder.mkdir()
    old = [f"tgbot-{telegram.bot.id}-2020010{day}-000000.backup" for day in (1, 2, 3)]
    for name in (*old, "notes.txt"):
        (folder / name).touch()
    assert (await tgbot.finish("backup", "--keep", "2", "backups"))[0] == 0
    notes, kept, new = sorted(folder.iterdir())
    assert (notes.name, kept.name, new.stat().st_size > 0) == ("notes.txt", old[-1], True)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_during_start_up_ends_it_quietly(tgbot, number):
    bot = await tgbot.start("run", PYTHONPROFILEIMPORTTIME=1)
    await until(lambda: "argparse" in bot.output)
    assert await bot.stop(number) == 0
    assert "Traceback" not in bot.output


async def test_a_chat_that_keeps_failing_is_logged_once_and_shows_as_delay(stage, caplog):
    caplog.set_level(logging.INFO)
    await stage.start(webhook_settings())
    party = await stage.party(3)
    await party.auction()
    fault = stage.telegram.inject("5xx", chat=party.chat, times=None)
    await stage.telegram.press(
        party.mover, party.board, move_buttons(party.board, "b")[0]
    ).answered()
    await stage.until(lambda: stage.telegram.faults.struck["5xx"] >= 6)
    assert samples_in(await fetch_metrics(stage))["tgbot_delivery_delay_seconds"] > 0.5
    fault.lift()
    await stage.settle()

    failing, well = (each for each in caplog.records if getattr(each, "chat", 0) == party.chat.id)
    assert ("Bad Gateway" in failing.message, "again" in well.message) == (True, True)
    assert samples_in(await fetch_metrics(stage))["tgbot_delivery_delay_seconds"] == 0


async def test_with_a_webhook_a_revoked_token_ends_the_bot(stage):
    await stage.start(webhook_settings())
    party = await stage.party(1)
    stage.telegram.token += "revoked"
    stage.telegram.say(party.admin, party.chat, "/help")
    with pytest.raises(StartupError, match="refuses TGBOT_TOKEN"):
        await asyncio.wait_for(stage.service.failed(), 20)


async def test_with_a_webhook_nobody_is_timed_out_while_telegram_answers_502(stage):
    await stage.start(webhook_settings(), outage=3)
    party = await stage.party(3)
    await party.auction()
    await stage.skip(35)
    fault = stage.telegram.inject("5xx", times=None)
    for _ in range(6):
        struck, stage.skipped = stage.telegram.faults.struck["5xx"], stage.skipped + 10
        stage.redis.hset(stage.prefix + "pulse", "at", stage.now())
        stage.service.arrivals.doubt()
        await stage.until(lambda: stage.telegram.faults.struck["5xx"] > struck + 1)  # noqa: B023
    assert (await fetch(stage, "/readyz"))[0] == 503
    fault.lift()
    await stage.until(lambda: not stage.service.arrivals.have_stopped)
    await stage.skip(2)
    assert party.table.moves == 0


async def test_the_webhook_closes_idle_connections_and_logs_no_traceback(
    stage, caplog, monkeypatch
):
    monkeypatch.setattr(connections, "IDLE_SECONDS", 0.2)
    await stage.start(webhook_settings())
    head = f"POST /updates HTTP/1.1\r\nHost: a\r\nX-Telegram-Bot-Api-Secret-Token: {SECRET}\r\n"
    for sent in ("", "GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n", "rubbish\r\n\r\n"):
        reader, writer = await asyncio.open_connection(*stage.settings.listen)
        writer.write(sent.encode())
        await asyncio.wait_for(reader.read(), 10)
        writer.close()
    _, writer = await asyncio.open_connection(*stage.settings.listen)
    writer.write(f"{head}Content-Length: 99\r\n\r\n{{".encode())
    await asyncio.sleep(0.1)
    writer.transport.abort()
    for _ in range(2):
        assert (await fetch(stage, "/updates", json={}))[0] == 403
    assert [("secret" in each.message, each.exc_info) for each in caplog.records] == [(True, None)]
