"""Installs Valkey from conda-forge: `python -m tgbot.store.valkey_installer VERSION PREFIX`."""

import asyncio
import fcntl
import os
import shutil
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def install_into(prefix: Path, version: str) -> None:
    downloads = prefix.parent / "downloads"
    if proxy := os.environ.get("TGBOT_PROXY"):
        os.environ["HTTPS_PROXY"] = proxy.replace("socks5://", "socks5h://", 1)
    records = await solve(
        ["conda-forge"],
        [f"valkey-server =={version}"],
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    (prefix / "complete").touch()
    shutil.rmtree(downloads, ignore_errors=True)


def main() -> None:
    version, prefix = sys.argv[1], Path(sys.argv[2])
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with (prefix.parent / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (prefix / "complete").exists():
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(install_into(prefix, version))
    except Exception as error:  # The library's errors share no base class.
        sys.exit(" ".join(str(error).split()))


if __name__ == "__main__":
    main()
