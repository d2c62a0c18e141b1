"""A page that a release served may still be open after an upgrade, and plays on."""

import asyncio
import json
import mimetypes
from random import Random

import pytest
from aiohttp import web

from tests.browser.driver import PATIENCE_SECONDS
from tests.live.driving import key
from tgbot.live.files import Files
from tools.release import file_in, is_in_history

# Its moves are the chat's buttons, and cards are placed before they are confirmed.
PRESS_ANY_MOVE = """const [chance] = arguments;
if (!document.body.matches(".own-turn") || document.getElementById("keys").inert) return;
const pay = document.querySelector("#holding .key:enabled");
const moves = [...document.querySelectorAll("#keys .key")].filter(each => each.value[1] === "m");
const styled = style => moves.find(each => each.matches(style));
const chosen = pay ?? styled(".primary") ?? styled(".success") ?? moves.at(chance * moves.length);
chosen?.click();"""


async def serve_as_released(_, request):
    name = request.match_info["name"] or "index.html"
    body = file_in("1fd47cb", f"tgbot/live/static/{name}")
    if name == "index.html":
        body = body.replace(b"{}", json.dumps({"en": {"dir": "ltr"}}).encode())
    return web.Response(body=body, content_type=mimetypes.guess_type(name)[0], charset="utf-8")


@pytest.fixture(autouse=True)
def released_files(monkeypatch):
    if not is_in_history():
        pytest.skip("this clone's history lacks the release")
    monkeypatch.setattr(Files, "serve", serve_as_released)


@pytest.mark.parametrize("game", ["society", "digits"])
async def test_it_plays_a_whole_game_and_opens_the_rematch(stage, phone_for, game):
    party, chance = await stage.party(1), Random(1)
    await party.lobby(game, computers=2)
    phone = await phone_for(party.people[0], party.board)
    await phone.page.click(key("b"))
    async with asyncio.timeout(2 * PATIENCE_SECONDS):
        while not await phone.count("body[data-stage=over]"):
            await phone.run(PRESS_ANY_MOVE, chance.random())
            await asyncio.sleep(0.1)
    await phone.sees(".seat.won")
    await phone.page.click("#keys .primary")
    await phone.sees("body[data-stage=lobby]")
    assert len(phone.presses) > 5
