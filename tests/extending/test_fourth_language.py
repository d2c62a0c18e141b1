"""A language added by the manual's steps, in a copy of the project."""

import shutil
import subprocess
import sys

from babel.messages.pofile import read_po, write_po

from tests.operations.helpers import ROOT
from tests.operations.installation import Installation
from tests.operations.one_game import Game
from tgbot.playground.telegram import StandIn

GERMAN = '        Language("de", "Deutsch", ("german",)),\n'


def catalogs(project, action):
    subprocess.run([sys.executable, "-m", "tools.catalogs", action], cwd=project, check=True)


def translate(path):
    """Every message gets a mark that shows where it came from."""
    with path.open("rb") as file:
        catalog = read_po(file)
    for message in catalog:
        if message.pluralizable:
            message.string = tuple(f"ß{form}" for form in message.id)
        elif message.id:
            message.string = "passe" if message.id.startswith("pass,") else f"ß{message.id}"
    with path.open("wb") as file:
        write_po(file, catalog)


async def test_it_can_be_the_default_and_a_game_is_played_in_it(tmp_path):
    project = tmp_path / "project"
    for part in ("tgbot", "locales", "tools"):
        shutil.copytree(ROOT / part, project / part)
    languages = project / "tgbot" / "i18n" / "language.py"
    english = '        Language("en",'
    languages.write_text(languages.read_text().replace(english, GERMAN + english))
    catalogs(project, "update")
    translate(project / "locales" / "de" / "LC_MESSAGES" / "messages.po")
    catalogs(project, "compile")

    async with StandIn() as telegram, Installation(tmp_path, telegram) as tgbot:
        await tgbot.serve(TGBOT_LANGUAGE="de", PYTHONPATH=project)
        game = await Game.begin(telegram)
        assert "ßLot" in game.board.text
        await game.move("passe")
        assert "ßRematch" in (await game.play_to_the_end()).buttons[0][0].text
