"""Trying the live table's public address, as a phone would."""

from contextlib import suppress
from urllib.parse import urljoin

from aiohttp import ClientError, ClientSession, ClientTimeout

_SECONDS = 10


async def problems_at(app_url: str) -> list[str]:
    async with ClientSession(timeout=ClientTimeout(total=_SECONDS)) as session:
        try:
            async with session.get(app_url) as page:
                if page.status != 200 or b'id="words"' not in await page.read():
                    return [
                        f"{app_url} does not serve the page (HTTP {page.status}). Is the bot up?"
                    ]
        except (ClientError, TimeoutError) as error:
            return [f"cannot reach {app_url} ({str(error) or 'no answer'}). Is the bot up?"]
        problems = []
        try:
            await (await session.ws_connect(app_url + "socket")).close()
        except (ClientError, TimeoutError):
            problems.append("its socket does not open. Have the proxy pass WebSocket upgrades on.")
        with suppress(ClientError, TimeoutError):
            async with session.get(urljoin(app_url, "../metrics")) as metrics:
                if b"tgbot_" in await metrics.read():
                    problems.append("/metrics is public there. Have the proxy pass on only /app/.")
        return problems
