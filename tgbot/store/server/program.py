"""Finds a Redis or Valkey server to run, and installs one if the machine has none."""

import asyncio
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

VALKEY_VERSION = "9.1.0"
OTHER_WAYS = (
    "Install one (`apt install redis-server`, `dnf install valkey`, `brew install valkey`; on "
    "Windows use WSL or Docker), or set TGBOT_REDIS_URL to a server that is running."
)
_DOWNLOAD_SECONDS = 900

log = logging.getLogger(__name__)


class PrivateRedisError(Exception):
    """The private Redis cannot run. The text says why, and what to do."""


async def find_server(proxy: str | None = None) -> Path:
    """The server on PATH, or else our own Valkey."""
    return await asyncio.to_thread(_on_path) or await install_valkey(proxy)


async def install_valkey(proxy: str | None = None) -> Path:
    """Valkey from conda-forge, downloaded once into the user's cache."""
    prefix = platformdirs.user_cache_path("tgbot") / f"valkey-{VALKEY_VERSION}"
    if not (prefix / "complete").exists():
        log.warning(
            "No redis-server 7 or valkey-server on PATH: installing Valkey %s from conda-forge "
            "into %s. This happens once.",
            VALKEY_VERSION,
            prefix,
        )
        if problem := await _download(prefix, proxy):
            raise PrivateRedisError(
                f"There is no Redis here, and Valkey could not be downloaded ({problem}). "
                + OTHER_WAYS
            )
    return prefix / "bin" / "valkey-server"


def _on_path() -> Path | None:
    programs = filter(None, map(shutil.which, ("redis-server", "valkey-server")))
    return next((Path(program).absolute() for program in programs if _is_recent(program)), None)


def _is_recent(program: str) -> bool:
    """Scripts with flags need Redis 7, and some long-term distributions still ship 6."""
    try:
        banner = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    except OSError:
        return False
    major = banner.partition("v=")[2].partition(".")[0]
    return major.isdecimal() and int(major) >= 7


async def _download(prefix: Path, proxy: str | None) -> str | None:
    # A process of its own keeps the installer's threads and memory out of the bot.
    installer = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tgbot.store.server.valkey_installer", VALKEY_VERSION, prefix),
        env=os.environ | {"TGBOT_PROXY": proxy or ""},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        async with asyncio.timeout(_DOWNLOAD_SECONDS):
            _, errors = await installer.communicate()
    except TimeoutError:
        return "it took too long"
    finally:
        if installer.returncode is None:
            installer.kill()
            await installer.wait()
    if (prefix / "complete").exists():
        return None
    return errors.decode(errors="replace").strip().rpartition("\n")[2] or "the installer failed"
