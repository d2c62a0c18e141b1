"""`tgbot run` and its kin, as processes."""

import re
import signal
from importlib.metadata import version

import pytest

from tests.operations.helpers import ROOT, is_running, redis_pid, until
from tests.operations.installation import fetch, until_status
from tests.operations.one_game import Game
from tests.operations.proxy import PASSWORD, Proxy
from tests.support.players import moment_of
from tests.support.ports import HOST, free_port
from tests.support.redis_server import RedisServer


def webhook():
    listen = f"{HOST}:{free_port()}"
    return {
        "TGBOT_LISTEN": listen,
        "TGBOT_WEBHOOK_URL": f"http://{listen}/telegram",
        "TGBOT_WEBHOOK_SECRET": "secret-of-the-webhook",
    }


async def test_version(tgbot):
    assert await tgbot.finish("--version") == (0, f"tgbot {version('tgbot')}\n")


async def test_without_a_token_it_says_how_to_get_one(tgbot):
    status, output = await tgbot.finish("run", TGBOT_TOKEN=None)
    assert (status, "@BotFather" in output) == (2, True)
    assert not tgbot.data_dir.exists()


async def test_wrong_settings_from_the_file_and_the_environment_are_named(tgbot):
    (tgbot.folder / ".env").write_text("TGBOT_LANGUAGE=de\n")
    status, output = await tgbot.finish("run", TGBOT_GROUP_RATE="many")
    assert status == 2
    assert re.findall(r"TGBOT_\w+", output) == ["TGBOT_LANGUAGE", "TGBOT_GROUP_RATE"]


async def test_an_unknown_setting_is_named_with_the_nearest_real_one(tgbot):
    (tgbot.folder / ".env").write_text("TGBOT_LANG=ru\n")
    kubernetes = {"TGBOT_SERVICE_HOST": "10.0.0.1", "TGBOT_PORT_8080_TCP": "tcp://10.0.0.1:8080"}
    # Nor does the private Redis mind a locale that is not installed.
    run = await tgbot.serve(TGBOT_REDIS="x", LANG="xx_XX.UTF-8", LC_ALL=None, **kubernetes)
    assert re.findall(r"TGBOT_\w+", run.output) == [
        *("TGBOT_LANG", "TGBOT_LANGUAGE"),
        *("TGBOT_REDIS", "TGBOT_REDIS_URL"),
    ]


async def test_a_wrong_redis_password_is_logged_once(tgbot, tmp_path):
    with RedisServer(tmp_path / "redis", password="right-one") as redis:
        run = await tgbot.serve(TGBOT_REDIS_URL=redis.url.replace("right-one", "wrong-one"))
        await run.says("Redis cannot be used")
        assert await run.stop() == 0
    assert (run.output.count("password"), "wrong-one" in run.output) == (1, False)


async def test_a_refused_token_ends_the_bot_and_its_redis(tgbot):
    status, output = await tgbot.finish("run", TGBOT_TOKEN="1:mistyped")
    assert (status, "TGBOT_TOKEN" in output, "mistyped" in output) == (1, True, False)
    assert not (tgbot.data_dir / "redis.sock").exists()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
async def test_a_game_goes_on_after_any_signal(tgbot, telegram, number):
    run = await tgbot.serve()
    game = await Game.begin(telegram)
    server = redis_pid(tgbot.data_dir)
    killed = number == signal.SIGKILL
    assert await run.stop(number) == (-number if killed else 0)
    assert is_running(server) is killed
    assert "Traceback" not in run.output
    await tgbot.serve()
    await game.move()


async def test_sigterm_while_telegram_is_out_of_reach(tgbot):
    run = await tgbot.start("run", TGBOT_API_URL=f"http://{HOST}:{free_port()}")
    await run.says("TGBOT_PROXY")
    server = redis_pid(tgbot.data_dir)
    assert (await run.stop(), is_running(server)) == (0, False)


async def test_a_second_bot_on_the_folder_names_the_first(tgbot):
    first = await tgbot.serve()
    status, output = await tgbot.finish("run")
    assert (status, f"process {first.process.pid}" in output) == (1, True)
    assert (await tgbot.finish("check"))[0] == 0


@pytest.mark.parametrize("style", ["text", "json"])
async def test_no_secret_reaches_the_log_or_the_metrics(tgbot, telegram, tmp_path, style):
    settings = webhook() | {"TGBOT_LOG_LEVEL": "debug", "TGBOT_LOG_FORMAT": style}
    for fault in ("5xx", "garbage_after", "drop"):
        telegram.inject(fault, method="getMe")
        telegram.inject(fault, method="editMessageText")
    with RedisServer(tmp_path / "redis", password="secret-of-redis") as redis:
        run = await tgbot.serve(TGBOT_REDIS_URL=redis.url, **settings)
        await (await Game.begin(telegram)).move()
        _, metrics = await fetch(f"http://{settings['TGBOT_LISTEN']}/metrics")
        assert await run.stop() == 0
    assert "Trying again" in run.output
    for secret in (telegram.token.partition(":")[2], "secret-of-"):
        assert secret not in run.output + metrics


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_a_game_through_a_proxy(tgbot, telegram, scheme):
    # Nothing listens at this address: only the proxy knows the way.
    blocked = f"http://localhost:{free_port()}"
    async with Proxy("localhost", int(telegram.url.rpartition(":")[2])) as proxy:
        wrong_password = proxy.url(scheme, f"{PASSWORD}-mistyped")
        status, output = await tgbot.finish(
            "check", TGBOT_API_URL=blocked, TGBOT_PROXY=wrong_password
        )
        assert (status, "Check TGBOT_PROXY" in output, PASSWORD in output) == (1, True, False)

        run = await tgbot.serve(TGBOT_API_URL=blocked, TGBOT_PROXY=proxy.url(scheme))
        await (await Game.begin(telegram)).move()
        assert await run.stop() == 0


async def test_switching_to_a_webhook_and_back_loses_no_move(tgbot, telegram):
    run = await tgbot.serve()
    game = await Game.begin(telegram)
    for settings in (webhook(), {}):
        assert await run.stop() == 0
        moved = game.move()
        run = await tgbot.serve(**settings)
        await moved


async def test_a_game_moves_from_the_private_redis_to_a_shared_one(tgbot, telegram, tmp_path):
    run = await tgbot.serve()
    game = await Game.begin(telegram)
    await run.stop()
    assert (await tgbot.finish("backup", "move.backup"))[0] == 0
    with RedisServer(tmp_path / "shared") as shared:
        tgbot.settings["TGBOT_REDIS_URL"] = shared.url
        assert (await tgbot.finish("restore", "move.backup"))[0] == 0
        run = await tgbot.serve()
        await game.play_to_the_end()
        await run.stop()


async def test_a_game_goes_back_to_a_backup_taken_while_it_ran(tgbot, telegram):
    run = await tgbot.serve()
    game = await Game.begin(telegram)
    then = moment_of(game.board)
    assert (await tgbot.finish("backup", "nightly.backup"))[0] == 0
    await game.move()
    await run.stop()
    assert (await tgbot.finish("restore", "nightly.backup", "--replace"))[0] == 0
    await tgbot.serve()
    await game.say("/board")
    await until(lambda: game.board and moment_of(game.board) == then)
    await game.move()


async def test_probes_follow_redis_and_metrics_match_the_guide_and_alerts(
    tgbot, telegram, tmp_path
):
    listen = f"{HOST}:{free_port()}"
    with RedisServer(tmp_path / "redis") as redis:
        run = await tgbot.serve(TGBOT_REDIS_URL=redis.url, TGBOT_LISTEN=listen)
        await (await Game.begin(telegram)).move()
        _, metrics = await fetch(f"http://{listen}/metrics")
        for page in ("docs/operating.md", "deploy/prometheus/alerts.yaml"):
            for name in re.findall(r"tgbot_\w+", (ROOT / page).read_text()):
                assert re.search(rf"^{name}(_count)?[ {{]", metrics, re.MULTILINE), name

        redis.kill()
        await until_status(f"http://{listen}/readyz", 503)
        assert (await fetch(f"http://{listen}/healthz"))[0] == 200
        redis.start()
        await until_status(f"http://{listen}/readyz", 200)
        await run.stop()


async def test_the_playground_ignores_the_operators_bot(tgbot, telegram):
    run = await tgbot.start(
        *("playground", "--port", "0"), TGBOT_REDIS_URL="nonsense", TGBOT_WEBHOOK_URL="nonsense"
    )
    await run.says("playground is at")
    assert await run.stop() == 0
    assert (telegram.calls, tgbot.data_dir.exists()) == ([], False)
