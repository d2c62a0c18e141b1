from dataclasses import replace

import pytest

from tests.support.ports import HOST, free_port
from tests.support.redis_server import RedisServer
from tests.support.spec import check_calls
from tgbot.admin.check import check
from tgbot.chat.transport import trusted_authorities
from tgbot.settings import Settings


@pytest.fixture
def checked(telegram, tmp_path, capsys):
    telegram.inline_mode = True

    async def checked(**changes):
        settings = Settings(token=telegram.token, api_url=telegram.url, data_dir=tmp_path / "data")
        can_run = await check(replace(settings, **changes))
        lines = capsys.readouterr().out.splitlines()
        return can_run, [line for line in lines if not line.startswith("ok")]

    return checked


async def test_all_is_well_and_a_running_bot_is_not_disturbed(checked, telegram):
    assert await checked() == (True, [])
    assert {call.method for call in telegram.calls} == {"getMe", "getWebhookInfo"}


@pytest.mark.parametrize(
    ("setting", "value", "advice"),
    [
        ("token", "", "/newbot"),
        ("token", "1:mistyped", "TGBOT_TOKEN was refused"),
        ("api_url", f"http://{HOST}:{{port}}", "set TGBOT_PROXY"),
        ("redis_url", f"redis://:mistyped@{HOST}:{{port}}", "cannot use TGBOT_REDIS_URL"),
    ],
)
async def test_a_failure_says_what_to_mend(checked, setting, value, advice):
    can_run, (problem,) = await checked(**{setting: value.format(port=free_port())})
    assert not can_run
    assert advice in problem
    assert "mistyped" not in problem


@pytest.mark.parametrize(
    ("arguments", "expected", "advice"),
    [
        ("--appendonly no", True, "appendonly yes"),
        ("--appendfsync everysec", True, "appendfsync always"),
        ("--rename-command CONFIG HIDDEN", True, "hides its settings"),
        ("--maxmemory 1gb --maxmemory-policy allkeys-lru", True, "noeviction"),
        ("--maxmemory 1", False, "takes no writes: OOM"),
        (f"--replicaof {HOST} 0", False, "takes no writes: READONLY"),
    ],
)
async def test_a_risky_redis_is_pointed_out(checked, tmp_path, arguments, expected, advice):
    with RedisServer(tmp_path, *arguments.split()) as redis:
        can_run, (problem,) = await checked(redis_url=redis.url)
    assert can_run is expected
    assert advice in problem


async def test_someone_elses_webhook_is_pointed_out(checked, telegram):
    url = f"http://{HOST}:{free_port()}/elsewhere"
    telegram.webhook.set({"url": url})
    can_run, (warning,) = await checked()
    assert can_run
    assert url in warning


@pytest.mark.parametrize(
    ("rules", "expected", "advice"),
    [
        ("~other:* +@all", False, "denies"),
        ("~tgbot:* +@all -zadd", False, "denies ZADD on the keys"),
        ("~tgbot:* +@all -@dangerous", True, "hides INFO"),
    ],
)
async def test_an_acl_is_tried_on_the_bots_keys(checked, tmp_path, rules, expected, advice):
    with RedisServer(tmp_path) as redis:
        redis.client().execute_command("ACL", "SETUSER", "bot", "on", ">secret", *rules.split())
        can_run, (problem,) = await checked(redis_url=redis.url.replace("://", "://bot:secret@"))
    assert (can_run, advice in problem) == (expected, True), problem


def test_mozillas_authorities_are_trusted_where_the_system_has_none(monkeypatch, tmp_path):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "none"))
    assert trusted_authorities.__wrapped__().cert_store_stats()["x509_ca"] > 100


async def test_inline_mode_that_is_off_is_pointed_out(checked, telegram):
    telegram.inline_mode = False
    can_run, (warning,) = await checked()
    assert can_run
    assert "/setinline" in warning


async def test_each_kind_of_call_is_tried_in_a_chat_and_cleaned_up(telegram, tmp_path, capsys):
    settings = Settings(token=telegram.token, api_url=telegram.url, data_dir=tmp_path / "data")
    chat = telegram.add_group("Trial", [], with_bot=True)
    assert await check(settings, chat.id)
    assert (capsys.readouterr().out.count("ok      Chat"), chat.messages) == (5, [])
    check_calls(telegram.calls)

    telegram.forbid_photos(chat)
    assert not await check(settings, chat.id)
    report = capsys.readouterr().out
    assert "FAILED  Chat: picture: Not enough rights" in report
    assert (telegram.token.partition(":")[2] in report, chat.messages) == (False, [])
