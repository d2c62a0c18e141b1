"""A real disk that fills up under the private Redis. It needs the right to mount one."""

import subprocess
from contextlib import suppress

import pytest

from tests.operations.helpers import until
from tests.operations.one_game import Game


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    with suppress(FileNotFoundError):
        mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode == 0:
            yield folder
            subprocess.run(["umount", "--lazy", folder], check=True)
            return
    pytest.skip("this user may not mount a small disk")


def fill(disk):
    with (disk / "ballast").open("wb", buffering=0) as ballast, suppress(OSError):
        while True:
            ballast.write(bytes(4096))


async def test_the_cause_is_named_and_play_goes_on_once_there_is_room(disk, tgbot, telegram):
    owner = telegram.add_person("Olga")
    (desk := telegram.private_chat(owner)).bot_status = "member"
    tgbot.data_dir = disk / "data"
    tgbot.settings |= {"TGBOT_DATA_DIR": tgbot.data_dir, "TGBOT_LANGUAGE": "en"}
    bot = await tgbot.serve(TGBOT_OWNER=owner.id)
    game = await Game.begin(telegram)
    status, output = await tgbot.finish("check")
    assert (status, "running bot" in output, "Stop it" in output) == (0, True, False)

    fill(disk)
    await bot.says("no space left on device")
    for command in ("check", "stats"):
        status, output = await tgbot.finish(command)
        assert (status, "no space left" in output) == (1, True)
    await until(lambda: any("cannot use Redis" in each.text for each in desk.messages))
    assert "A disk is nearly full" in desk.messages[-1].text
    assert bot.output.count("Started the private Redis") == 1

    (disk / "ballast").unlink()
    await until(lambda: any("I can use Redis again" in each.text for each in desk.messages))
    await game.move()
    assert bot.output.count("Started the private Redis") == 2

    await bot.stop()
    fill(disk)
    assert (await tgbot.finish("backup", "elsewhere"))[0] == 0
    status, output = await tgbot.finish("restore", "elsewhere", "--replace")
    assert (status, "no space" in output, "Nothing was changed" in output) == (1, True, True)
