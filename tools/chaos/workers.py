"""The bot, as the processes that an operator would run."""

import asyncio
import os
import re
import signal
import sys
from pathlib import Path

from tests.support.ports import HOST, free_port
from tgbot.playground.telegram import StandIn

_ROOT = Path(__file__).parents[2]
_NO_LIMIT = "1000000"
_SECONDS_TO_START_OR_STOP = 90


class Worker:
    """One process. `bad_exits` describes each time it ended other than as it was told to."""

    def __init__(self, module: str, settings: dict[str, str], log: Path) -> None:
        self.log = log
        self.app_url = f"http://{settings['TGBOT_LISTEN']}/app/"
        self.bad_exits: list[str] = []
        self._module = module
        inherited = {name: text for name, text in os.environ.items() if "TGBOT_" not in name}
        self._environment = inherited | settings | {"PYTHONPATH": str(_ROOT)}
        self._process: asyncio.subprocess.Process | None = None
        self._one_restart_at_a_time = asyncio.Lock()

    async def start(self) -> None:
        with self.log.open("ab") as log:
            starts = self._starts()
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", self._module, "run"),
                env=self._environment,
                cwd=self.log.parent,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        async with asyncio.timeout(_SECONDS_TO_START_OR_STOP):
            while self._starts() == starts:
                if self._process.returncode is not None:
                    raise RuntimeError(f"The bot did not start:\n{self.log.read_text()[-2000:]}")
                await asyncio.sleep(0.05)

    async def command(self, *arguments: str | Path) -> str | None:
        """One of the operator's commands, with this worker's settings. Gives why it failed."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "tgbot", *arguments),
            env=self._environment,
            cwd=self.log.parent,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.PIPE,
        )
        _, errors = await process.communicate()
        return (errors.decode() or "no reason given") if process.returncode else None

    async def stop(self, how: signal.Signals) -> None:
        process = self._process
        if process is None:
            return
        if process.returncode is None:
            process.send_signal(how)
        try:
            await asyncio.wait_for(process.wait(), _SECONDS_TO_START_OR_STOP)
        except TimeoutError:
            process.kill()
        status, self._process = await process.wait(), None
        if status != (0 if how is signal.SIGTERM else -how):
            self.bad_exits.append(f"{self.log.name}: status {status} after {how.name}")

    async def restart(self, how: signal.Signals) -> None:
        async with self._one_restart_at_a_time:
            await self.stop(how)
            await self.start()

    def logged_errors(self) -> int:
        return len(re.findall(rb"(?m)^\S+ error ", self.log.read_bytes()))

    def _starts(self) -> int:
        return self.log.read_bytes().count(b"Serving @")


def hire(
    count: int,
    module: str,
    telegram: StandIn,
    redis_url: str,
    folder: Path,
    real_pace: bool = False,
) -> list[Worker]:
    """One worker polls. Several serve a webhook, and the stand-in posts to each in turn."""
    settings = {
        "TGBOT_TOKEN": telegram.token,
        "TGBOT_API_URL": telegram.url,
        "TGBOT_REDIS_URL": redis_url,
        "TGBOT_LANGUAGE": "en",
    }
    lifted = {
        # Longer than anyone's patience, so that no nudge or time-out rescues a stuck game.
        "TGBOT_TURN_SECONDS": "3600",
        "TGBOT_COMPUTER_SECONDS": "0.05",
        "TGBOT_GROUP_RATE": _NO_LIMIT,
        "TGBOT_PRIVATE_RATE": _NO_LIMIT,
        "TGBOT_TOTAL_RATE": _NO_LIMIT,
    }
    settings |= {} if real_pace else lifted
    addresses = [f"{HOST}:{free_port()}" for _ in range(count)]
    settings["TGBOT_APP_URL"] = f"http://{addresses[0]}/app/"
    if count == 1:
        return [Worker(module, settings | {"TGBOT_LISTEN": addresses[0]}, folder / "bot.log")]
    telegram.webhook.workers = [f"http://{address}/telegram" for address in addresses]
    settings |= {"TGBOT_WEBHOOK_URL": telegram.webhook.workers[0], "TGBOT_WEBHOOK_SECRET": "chaos"}
    return [
        Worker(module, settings | {"TGBOT_LISTEN": address}, folder / f"bot{number}.log")
        for number, address in enumerate(addresses)
    ]
