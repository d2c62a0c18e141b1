"""The Caddyfile in a real Caddy, started by Compose's own command, in front of the real bot."""

import asyncio
import json
import os
import ssl
from contextlib import suppress

import aiohttp
import pytest
from yarl import URL

from tests.chat.test_webhook import SECRET
from tests.operations.helpers import tool, until
from tests.operations.test_deploy_files import DEPLOY, compose_services, output_of
from tests.support.pages import Page, keys_of, page_key
from tests.support.ports import HOST, free_port
from tgbot.connections import IDLE_SECONDS

# All that differs from production: Caddy keeps to loopback, and is its own authority.
ON_LOOPBACK = """{{
	admin off
	default_bind {host}
	auto_https disable_redirects
	skip_install_trust
}}
import {file}
"""


@pytest.fixture
async def site(stage, tmp_path):
    """Its address, and a session that trusts its certificate."""
    tool("caddy")
    site, port = f"https://localhost:{free_port()}", free_port()
    options = "--env-file", ".env", "--profile", "https"
    env = f"TGBOT_TOKEN=1:a\nTGBOT_APP_URL={site}/app/\n"
    caddy = (await asyncio.to_thread(compose_services, tmp_path, env, *options))["caddy"]
    assert "1:a" not in str(caddy)
    config = tmp_path / "Caddyfile"
    config.write_text(ON_LOOPBACK.format(host=HOST, file=DEPLOY / "Caddyfile"))
    *shell, script = caddy["command"]
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    process = await asyncio.create_subprocess_exec(
        *shell,
        script.replace("$$", "$").replace("/etc/caddy/Caddyfile", str(config)),
        env=os.environ | homes | caddy["environment"] | {"BOT_ADDRESS": f"{HOST}:{port}"},
    )
    try:
        hook = {"webhook_url": f"http://{HOST}:{port}/telegram", "webhook_secret": SECRET}
        await stage.start({"listen": (HOST, port), "app_url": f"{site}/app/", **hook})
        await until(lambda: list(tmp_path.glob("caddy/certificates/local/localhost/*.json")))
        trusted = ssl.create_default_context(
            cafile=tmp_path / "caddy/pki/authorities/local/root.crt"
        )
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=trusted)) as session:
            for _ in range(100):
                with suppress(aiohttp.ClientError):
                    await session.head(site)
                    break
                await asyncio.sleep(0.1)
            yield site, session
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def test_the_page_its_socket_and_the_webhook_pass_and_nothing_else(stage, site):
    address, session = site
    party = await stage.party(3)
    await party.auction()

    async with session.get(f"{address}/app") as index:
        assert 'id="app"' in await index.text()
    page = await Page.open(
        session, f"{address}/app/", stage.telegram, party.mover, page_key(party.board)
    )
    assert not (await page.press(keys_of(page.frame)[0]))["refused"]
    assert party.table.moves == 1
    await page.close()
    for secret, status in ((SECRET, 200), ("wrong", 403)):
        headers = {"X-Telegram-Bot-Api-Secret-Token": secret}
        async with session.post(
            f"{address}/telegram", json={"update_id": 1}, headers=headers
        ) as reply:
            assert reply.status == status
    for path in ("/metrics", "/readyz", "/healthz", "/app/../metrics", "/app/%2e%2e/metrics", "/"):
        async with session.get(URL(address + path, encoded=True)) as hidden:
            assert (hidden.status, "tgbot_" in await hidden.text()) == (404, False), path


def test_caddy_closes_an_idle_connection_before_the_bot_does():
    adapted = output_of(tool("caddy"), "adapt", "--config", DEPLOY / "Caddyfile")
    idle = json.loads(adapted.partition('"keep_alive":')[2].partition("}")[0] + "}")
    assert 0 < idle["idle_timeout"] / 1e9 < IDLE_SECONDS
