"""Installs Valkey from conda-forge. Run it as a module, with a version and a folder."""

import asyncio
import fcntl
import os
import shutil
import sys
from asyncio import StreamReader, StreamWriter
from contextlib import suppress
from pathlib import Path

from python_socks.async_.asyncio import Proxy
from rattler import Gateway, VirtualPackage, install, solve


async def install_into(prefix: Path, version: str) -> None:
    if proxy := os.environ.get("TGBOT_PROXY"):
        is_socks = proxy.startswith("socks")
        os.environ["HTTPS_PROXY"] = await _bridge_to_socks(proxy) if is_socks else proxy
    downloads = prefix.parent / "downloads"
    records = await solve(
        ["conda-forge"],
        [f"valkey-server =={version}"],
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    (prefix / "complete").touch()
    shutil.rmtree(downloads, ignore_errors=True)


async def _bridge_to_socks(proxy: str) -> str:
    """The URL of an HTTP proxy on loopback that leads to `proxy`: rattler speaks no SOCKS."""

    async def tunnel(reader: StreamReader, writer: StreamWriter) -> None:
        try:
            _, target, _ = (await reader.readuntil(b"\r\n\r\n")).decode().split(" ", 2)
            far_end = await Proxy.from_url(proxy).connect(target.removesuffix(":443"), 443)
            far_reader, far_writer = await asyncio.open_connection(sock=far_end)
        except Exception:  # Whatever went wrong, rattler reports the closed tunnel.
            writer.close()
            return
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))

    bridge = await asyncio.start_server(tunnel, "127.0.0.1", 0)
    return f"http://127.0.0.1:{bridge.sockets[0].getsockname()[1]}"


async def _copy(reader: StreamReader, writer: StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    writer.close()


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
