"""The ways to install the bot, each into a clean folder outside the checkout."""

import asyncio
import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.operations.helpers import ROOT, tool
from tests.operations.installation import fetch, until_status
from tests.operations.one_game import Game
from tests.support.ports import HOST, free_port
from tests.support.redis_server import RedisServer

pytestmark = [pytest.mark.installs, pytest.mark.timeout(900)]


async def call(*command, **options):
    process = await asyncio.create_subprocess_exec(*command, **options)
    return await process.wait()


async def run(*command, **options):
    assert await call(*command, **options) == 0


@pytest.fixture
def source(tmp_path):
    """What a clone would hold, and so no compiled catalogs."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    command = [tool("git"), "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(command, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tmp_path / "source" / name)
    return tmp_path / "source"


async def install(tgbot, requirement):
    venv = tgbot.folder / "venv"
    await run(sys.executable, "-m", "venv", "--without-pip", venv)
    await run(sys.executable, "-m", "pip", "--python", venv, "install", "--no-compile", requirement)
    tgbot.command = [venv / "bin/tgbot"]


async def play_in_persian(telegram):
    result = await (await Game.begin(telegram)).play_to_the_end()
    assert re.search("[۰-۹]", result.text)
    assert not re.search("[A-Za-z]", re.sub(r"/\S+", "", result.text))


async def test_from_a_wheel_on_a_machine_without_redis(tgbot, telegram, source, tmp_path):
    await run(sys.executable, "-m", "pip", "wheel", "--no-deps", source, cwd=tmp_path)
    shutil.rmtree(source)
    await install(tgbot, *tmp_path.glob("*.whl"))
    tgbot.settings |= {"PATH": tmp_path / "venv/bin", "XDG_CACHE_HOME": tmp_path / "cache"}

    await (await tgbot.serve()).says("installing Valkey")
    await play_in_persian(telegram)

    playground = await (await tgbot.start("playground", "--port", "0")).says("playground is at")
    assert "installing Valkey" not in playground.output
    address = re.search(r"playground is at (\S+)", playground.output)[1]
    for file in (ROOT / "tgbot/playground/static").iterdir():
        assert await fetch(address + file.name.removesuffix("index.html")) == (
            200,
            file.read_text(),
        )


async def test_from_a_git_url(tgbot, telegram, source):
    author = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for step in ("init --quiet", "add .", "commit --quiet --no-gpg-sign --no-verify -m test"):
        await run("git", *author, *step.split(), cwd=source)
    await install(tgbot, f"git+{source.as_uri()}")
    await tgbot.serve()
    await play_in_persian(telegram)


def docker_context(source, target):
    """.dockerignore here shuts out everything, and lets paths back in by name."""
    for line in (source / ".dockerignore").read_text().splitlines():
        if line.startswith("!") and (source / line[1:]).exists():
            copy(source / line[1:], target / line[1:])
    return target


def copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, dirs_exist_ok=True)
    else:
        shutil.copy(source, target)


def docker_stages(source, root):
    """Each stage as (instruction, text) pairs, with /opt moved under `root`."""
    text = (source / "Dockerfile").read_text().replace("\\\n", "").replace("/opt/", f"{root}/")
    return [re.findall(r"^([A-Z]+) (.*)", stage, re.M) for stage in text.split("FROM ")[1:]]


async def test_the_dockerfiles_steps(tgbot, telegram, source, tmp_path):
    context, workdir = docker_context(source, tmp_path / "context"), tmp_path / "src"
    build, final = docker_stages(source, tmp_path / "opt")
    with_python = os.environ | {"PATH": f"{sys.prefix}/bin:{os.environ['PATH']}"}
    for instruction, text in build:
        if instruction == "COPY":
            *names, folder = text.split()
            for name in names:
                copy(context / name, workdir / folder / (context / name).relative_to(context).name)
        elif instruction == "RUN":
            await run("sh", "-c", text, cwd=workdir, env=with_python)
    for left_behind in (source, context, workdir, tmp_path / "opt/builder"):
        shutil.rmtree(left_behind)

    image = dict(final)
    environment = dict(pair.split("=") for pair in shlex.split(image["ENV"]))
    environment["TGBOT_LISTEN"] = f"{HOST}:{free_port()}"
    tgbot.settings |= environment
    tgbot.command = json.loads(image["ENTRYPOINT"])
    health_check = json.loads(image["HEALTHCHECK"].partition("CMD")[2])

    status, output = await tgbot.finish(*json.loads(image["CMD"]))
    assert (status, "TGBOT_REDIS_URL" in output) == (2, True)
    assert await call(*health_check, env=environment) == 1
    with RedisServer(tmp_path / "redis") as redis:
        bot = await tgbot.serve(TGBOT_REDIS_URL=redis.url)
        await play_in_persian(telegram)
        await until_status(f"http://{environment['TGBOT_LISTEN']}/readyz", 200)
        assert await call(*health_check, env=environment) == 0
        assert await bot.stop() == 0
