"""The page's server: its guards, its limits and its words."""

import json
import re
from importlib.resources import files

import aiohttp
import pytest

from tgbot.playground.room import MAX_PEOPLE
from tgbot.playground.server import open_page
from tgbot.playground.telegram import StandIn

ADD = {"type": "add-person", "name": "Ann", "language": "en"}


@pytest.fixture
async def client():
    async with (
        StandIn() as telegram,
        open_page(telegram, "127.0.0.1", 0) as address,
        aiohttp.ClientSession(address, headers={"Origin": address.rstrip("/")}) as client,
    ):
        yield client


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
    ],
)
async def test_only_our_own_page_under_our_own_name_may_act(client, headers, status):
    assert (await client.post("/api/do", json=ADD, headers=headers)).status == status


@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        ("{", "invalid"),
        (json.dumps(ADD | {"name": "x" * 65}), "invalid"),
        (json.dumps(ADD | {"type": "unknown"}), "invalid"),
        (json.dumps({"type": "add-bot", "person": 1}), "gone"),
    ],
)
async def test_bad_actions_are_refused(client, body, refusal):
    assert (await (await client.post("/api/do", data=body)).json())["refusal"] == refusal


async def test_the_group_has_a_limit(client):
    replies = [await (await client.post("/api/do", json=ADD)).json() for _ in range(MAX_PEOPLE + 1)]
    assert [reply.get("refusal") for reply in replies] == [None] * MAX_PEOPLE + ["full"]


async def test_only_the_pages_files_are_served(client):
    page = await client.get("/")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert (await client.get("/main.js")).content_type == "text/javascript"
    for path in ("/missing.js", "/..%2froom.py", "/photos/1/1"):
        assert (await client.get(path)).status == 404


def test_the_page_has_the_same_words_in_every_language():
    catalog = json.loads((files("tgbot.playground") / "static/words.json").read_text("utf-8"))
    placeholders = {
        language: {key: re.findall(r"\{\w+\}", str(text)) for key, text in words.items() if text}
        for language, words in catalog.items()
    }
    assert placeholders["fa"] == placeholders["ru"] == placeholders["en"]
