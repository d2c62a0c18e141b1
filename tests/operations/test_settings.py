import re
from dataclasses import fields
from pathlib import Path

import pytest

from tests.operations.helpers import ROOT
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.playground.telegram import clean_text
from tgbot.screens.owner import how_to_become_one
from tgbot.screens.screen import plain
from tgbot.settings import Settings, SettingsError, load_settings
from tgbot.store.redis.address import Login, RedisAddress, parse_address

TOKEN = "123456:top-secret_TOKEN"
WEBHOOK = {
    "WEBHOOK_URL": "https://bot.example.org/in",
    "WEBHOOK_SECRET": "hook-secret",
    "LISTEN": "127.0.0.1:8080",
}


@pytest.fixture
def load(tmp_path):
    def load(file=None, **variables):
        path = tmp_path / ".env"
        if file is not None:
            path.write_bytes(file if isinstance(file, bytes) else file.encode())
        return load_settings({f"TGBOT_{name}": text for name, text in variables.items()}, path)

    return load


def test_the_defaults(load):
    s = load()
    assert (s.token, s.api_url, s.language) == ("", "https://api.telegram.org", "fa")
    assert (s.turn_seconds, s.computer_seconds) == (60, 0.1)
    assert (s.group_rate, s.private_rate, s.total_rate) == (20, 60, 30)
    assert s.proxy is s.redis_url is s.webhook_url is s.listen is None


@pytest.mark.parametrize(
    "file",
    [
        f"TGBOT_TOKEN={TOKEN}\nTGBOT_LANGUAGE=ru",
        f"\ufeffTGBOT_TOKEN={TOKEN}\r\nTGBOT_LANGUAGE=ru\r\n",
        f"TGBOT_TOKEN={TOKEN}\rTGBOT_LANGUAGE=ru\r",
        f"TGBOT_TOKEN=\"{TOKEN}\"\nTGBOT_LANGUAGE='ru'\n",
        f"TGBOT_TOKEN=“{TOKEN}”\nTGBOT_LANGUAGE=«RU»\n",
        f"export TGBOT_TOKEN={TOKEN}\n\n  export TGBOT_LANGUAGE = ru  # Russian\n",
        f"TGBOT_TOKEN=\u200e{TOKEN}\u200f\n\u200fTGBOT_LANGUAGE=ru\nOTHER_PROGRAM=1\n",
        f"TGBOT_TOKEN={TOKEN}\nTGBOT_LANGUAGE=ru\nTGBOT_PROXY=\nTGBOT_REDIS_URL= # none\n",
        f"TGBOT_TOKEN={TOKEN}\r\nTGBOT_LANGUAGE=ru\r\n".encode("utf-16"),
        f"# мой бот\nTGBOT_TOKEN={TOKEN}\nTGBOT_LANGUAGE=ru\n".encode("cp1251"),
    ],
)
def test_an_env_file_as_people_save_it(load, file):
    assert load(file) == Settings(token=TOKEN, language="ru")


def test_the_environment_wins_over_the_file_even_when_empty(load):
    settings = load(f"TGBOT_TOKEN={TOKEN}\nTGBOT_LANGUAGE=ru", TOKEN="", LANGUAGE="en")
    assert (settings.token, settings.language) == ("", "en")


def test_a_dollar_in_a_password_is_kept(load):
    assert load("TGBOT_REDIS_URL=redis://:a${HOME}@h").redis_url == "redis://:a${HOME}@h"


@pytest.mark.parametrize(
    ("file", "problem"),
    [
        (f"# a note\n\n{TOKEN}\n", "line 3: expected NAME=value"),
        (f'TGBOT_TOKEN="{TOKEN}\n', "line 1: expected NAME=value"),
        (f"TGBOT_TOKEN: {TOKEN}\n", "line 1: expected NAME=value"),
        (f"\nTGBOT_TOKN={TOKEN}\n", "line 2: no such setting; did you mean TGBOT_TOKEN?"),
        (f"tgbot_token={TOKEN}\n", "did you mean TGBOT_TOKEN?"),
        ("TGBOT_DATA_DIR=/данные\n".encode("cp1251"), "line 1: expected UTF-8"),
    ],
)
def test_a_broken_line_is_named_but_not_repeated(load, file, problem):
    with pytest.raises(SettingsError, match=re.escape(problem)) as caught:
        load(file)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("API_URL", "http://127.0.0.1:8081/", "http://127.0.0.1:8081"),
        ("API_URL", "https://bot.example.org/botapi", "https://bot.example.org/botapi"),
        ("PROXY", "socks5h://u:p@127.0.0.1:1080", "socks5://u:p@127.0.0.1:1080"),
        ("TURN_SECONDS", "۴۵", 45),
        ("COMPUTER_SECONDS", "0", 0),
        ("GROUP_RATE", "1000000", 10**6),
        ("TOTAL_RATE", "9" * 25, 10**9),
        ("LISTEN", "[::1]:80", ("::1", 80)),
        ("LISTEN", ":8080", ("0.0.0.0", 8080)),
        ("DATA_DIR", "~/games", Path.home() / "games"),
        ("LOG_LEVEL", "DEBUG", "debug"),
        ("OWNER", "12, 34 12", (12, 34)),
        ("OWNER", "۱۲،۳۴", (12, 34)),
        ("BACKUP_DIR", "~/copies", Path.home() / "copies"),
        ("BACKUP_DIR", "OFF", "off"),
    ],
)
def test_a_value_is_understood(load, name, text, value):
    assert getattr(load(**{name: text}), name.lower()) == value


@pytest.mark.parametrize(
    ("variables", "folder"),
    [
        ({}, Path("data/backups")),
        ({"BACKUP_DIR": "off"}, None),
        ({"REDIS_URL": "redis://h"}, None),
        ({"REDIS_URL": "redis://h", "BACKUP_DIR": "copies"}, Path("copies")),
    ],
)
def test_daily_backups_are_on_by_default_only_with_the_private_redis(load, variables, folder):
    assert load(DATA_DIR="data", **variables)._backup_folder == folder


WRONG = {
    "OWNER": ["@secret", "+79001234567", "09121234567", "-100123", "0", ","],
    "TOKEN": ["secret", "123:secret word", "bot123:secret"],
    "API_URL": ["api.example.org", "http://h/bot", "http://h/bot1:secret", "http://h:secret"],
    "PROXY": ["127.0.0.1:1080", "socks5://u:secret@h", "tg://proxy?secret=1", "http://[secret"],
    "REDIS_URL": [
        *("h:6379", "redis://", "redis://:secret@h:port", "redis://:secret#1@h", "unix://secret"),
        *("redis://:secret/1@h", "redis://h/secret", "redis://h?secret=1", "redis://a:1,b:2"),
        *("redis://h?ssl_cert_reqs=none", "rediss://h?ssl_ca_certs=/secret", "redis+sentinel://h"),
    ],
    "PRIVATE_REDIS": ["perhaps"],
    "DATA_DIR": [__file__],
    "LANGUAGE": ["de"],
    "TURN_SECONDS": ["0", "-1", "nan", "inf", "1,5", "60s", "9" * 400],
    "COMPUTER_SECONDS": ["-1"],
    "GROUP_RATE": ["0", "2.5", "²", "9" * 5000],
    "WEBHOOK_URL": ["bot.example.org", "http://bot.example.org", "https://bot.example.org:8080"],
    "WEBHOOK_SECRET": ["", "secret!", "s" * 257],
    "LISTEN": ["", "8080", "h:70000", "http://h:80"],
    "LOG_FORMAT": ["xml"],
}


@pytest.mark.parametrize(
    ("name", "text"),
    [pytest.param(name, text, id=f"{name}={text[-30:]}") for name in WRONG for text in WRONG[name]],
)
def test_a_wrong_value_is_named_but_not_repeated(load, name, text):
    with pytest.raises(SettingsError) as caught:
        load(**WEBHOOK | {name: text})
    (problem,) = caught.value.problems
    assert problem.startswith(f"TGBOT_{name}: ")
    assert "secret" not in problem


def test_all_wrong_values_are_named_at_once(load):
    with pytest.raises(SettingsError) as caught:
        load(LANGUAGE="de", GROUP_RATE="many", PRIVATE_REDIS="no")
    names = [problem.partition(":")[0] for problem in caught.value.problems]
    assert names == ["TGBOT_LANGUAGE", "TGBOT_GROUP_RATE", "TGBOT_REDIS_URL"]


def test_secrets_are_known_and_kept_out_of_repr(load):
    settings = load(
        TOKEN=TOKEN,
        PROXY="http://u:proxy%2Fsecret@h:1",
        REDIS_URL="redis+sentinel://:redis-secret@h/main?sentinel_password=s+secret",
        **WEBHOOK,
    )
    assert "secret" not in repr(settings)
    assert settings.secrets() >= {TOKEN, "proxy/secret", "redis-secret", "s+secret", "hook-secret"}


def test_a_sentinel_url():
    url = "rediss+sentinel://me:p%40ss@one:1,[::1]:2,three/main/4?ssl_check_hostname=no"
    assert parse_address(url) == RedisAddress(
        endpoints=(("one", 1), ("::1", 2), ("three", 26379)),
        service="main",
        db=4,
        login=Login("me", "p@ss"),
        tls={"ssl_check_hostname": False},
    )


def test_the_example_file_works_as_it_is_and_with_every_line_enabled(load):
    example = (ROOT / ".env.example").read_text()
    assert load(example) == Settings()
    assert load(example.replace("#TGBOT", "TGBOT")).listen == ("127.0.0.1", 8080)


@pytest.mark.parametrize("page", [".env.example", "docs/operating.md"])
def test_every_setting_is_documented(page):
    mentioned = set(re.findall(r"TGBOT_([A-Z_]+)", (ROOT / page).read_text()))
    assert mentioned == {field.name.upper() for field in fields(Settings)}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_line_that_the_bot_gives_its_owner_can_be_pasted(load, language):
    words = words_in(language)
    shown = clean_text(plain(words.lines([how_to_become_one(words, 123456789)])))
    assert load(shown.splitlines()[-1]).owner == (123456789,)
