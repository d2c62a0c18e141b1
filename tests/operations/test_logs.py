"""Each test logs in a process of its own, since logging is set up once for a whole process."""

import json
import subprocess
import sys

import pytest

TOKEN = "123456:AAE-a_token-that-nobody-may-see"
PASSWORD = "pass/word+of redis"


def logged(code, style="text"):
    program = (
        "import logging, threading, warnings\n"
        "from tgbot.logs import configure_logging\n"
        f"TOKEN, PASSWORD = {TOKEN!r}, {PASSWORD!r}\n"
        f"configure_logging('debug', {style!r}, [TOKEN, PASSWORD])\n"
        f"log = logging.getLogger('tgbot.test')\n{code}"
    )
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr


@pytest.mark.parametrize("style", ["text", "json"])
@pytest.mark.parametrize(
    "code",
    [
        "log.info('calling %s', f'http://h/bot{TOKEN}/getMe')",
        "log.info('calling', extra={'with': {'token': TOKEN.replace(':', '%3A')}})",
        "log.info('redis://:pass%2Fword%2Bof%20redis@h and http://me:nobody@h')",
        "warnings.warn(PASSWORD)",
        "raise ValueError('wrapped') from OSError(TOKEN)",
        "threading.Thread(target=float, args=[TOKEN]).start()",
    ],
)
def test_secrets_are_hidden(code, style):
    output = logged(code, style)
    assert "[hidden]" in output
    assert "nobody" not in output
    assert "word" not in output


def test_a_broken_log_call_shows_no_arguments():
    assert logged("log.info('%d', TOKEN)") == "Could not log from <string>:6\n"


def test_fields_are_shown():
    code = "log.info('Moved', extra={'table': 'a b', 'seat': 2})"
    assert logged(code).endswith(' info    tgbot.test: Moved table="a b" seat=2\n')
    record = json.loads(logged(code, "json"))
    assert record.pop("time").endswith("+00:00")
    assert record == {
        "level": "info",
        "logger": "tgbot.test",
        "message": "Moved",
        "table": "a b",
        "seat": 2,
    }


def test_nobodys_text_can_start_a_line_or_reach_the_terminal():
    code = (
        r"name = 'علی\nforged\rforged\u2028forged\x1b[2J\u202e'" + "\n"
        "log.error(name, extra={'who': name}, exc_info=ValueError(name))"
    )
    first, *rest = logged(code).splitlines()
    assert r"علی\nforged" in first
    assert all(line.startswith("    | ") for line in rest)
    assert all(line.isprintable() for line in (first, *rest))
    assert len(logged(code, "json").splitlines()) == 1


def test_libraries_cannot_log_a_hand():
    output = logged(
        "for name in ('telegram.Bot', 'aiohttp.access', 'httpx'):\n"
        "    logging.getLogger(name).info('my hand')\n"
        "logging.getLogger('telegram.Bot').critical('Cannot parse %r', 'my hand')"
    )
    assert "Cannot parse" in output
    assert "hand" not in output
