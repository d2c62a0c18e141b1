"""The `tgbot` command as an operator runs it: a process, in a folder of its own."""

import asyncio
import os
import signal
import sys
from contextlib import suppress

import aiohttp

from tests.operations.helpers import is_running, redis_pid, until


class Run:
    def __init__(self, process, log):
        self.process = process
        self._log = log

    @property
    def output(self):
        return self._log.read_text()

    async def says(self, words):
        await until(lambda: words in self.output or self.process.returncode is not None)
        assert words in self.output, self.output
        return self

    async def status(self):
        return await asyncio.wait_for(self.process.wait(), 90)

    async def stop(self, number=signal.SIGTERM):
        """Signal the whole process group, as a terminal does."""
        os.killpg(self.process.pid, number)
        return await self.status()


class Installation:
    """Change `command` and `settings` as needed. A setting of None is left out."""

    def __init__(self, folder, telegram):
        self.folder = folder
        self.data_dir = folder / "data"
        self.command = [sys.executable, "-m", "tgbot"]
        self.settings = {
            "TGBOT_TOKEN": telegram.token,
            "TGBOT_API_URL": telegram.url,
            "TGBOT_DATA_DIR": self.data_dir,
            "TGBOT_COMPUTER_SECONDS": 0,
            **{f"TGBOT_{budget}_RATE": 10**6 for budget in ("GROUP", "PRIVATE", "TOTAL")},
        }
        self._runs = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for run in self._runs:
            print(run.output)  # pytest shows it if the test failed
            if run.process.returncode is None:
                with suppress(ProcessLookupError):
                    await run.stop()
        with suppress(FileNotFoundError):
            if is_running(orphan := redis_pid(self.data_dir)):
                os.kill(orphan, signal.SIGKILL)

    async def start(self, *arguments, **settings):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("TGBOT_", "PYTHON"))}
        environment = inherited | self.settings | settings
        log = self.folder / f"output-{len(self._runs)}"
        with log.open("w") as output:
            process = await asyncio.create_subprocess_exec(
                *self.command,
                *arguments,
                cwd=self.folder,
                env={name: str(value) for name, value in environment.items() if value is not None},
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._runs.append(Run(process, log))
        return self._runs[-1]

    async def serve(self, **settings):
        return await (await self.start("run", **settings)).says("Serving @")

    async def finish(self, *arguments, **settings):
        """The exit status and the output, which never holds a traceback."""
        run = await self.start(*arguments, **settings)
        status = await run.status()
        assert "Traceback" not in run.output
        return status, run.output


async def fetch(url):
    async with aiohttp.ClientSession() as session, session.get(url) as response:
        return response.status, await response.text()


async def until_status(url, status):
    async with asyncio.timeout(90):
        while (await fetch(url))[0] != status:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
