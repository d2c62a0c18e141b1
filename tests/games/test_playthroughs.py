"""A recorded game of each kind, so that a change of rule is a diff to read.

After a deliberate change, record them again: `python -m tests.games.test_playthroughs`.
"""

from pathlib import Path

import pytest

from tests.games.playing import Setup, play
from tgbot.games import GAMES

RECORDINGS = Path(__file__).with_name("playthroughs")
SEED = 4


def society_page(view):
    return f"Auction {view.number}: luxury {view.luxury}"


def digits_page(view):
    return f"Round {view.round}: centre {view.centre}, read as {view.targets}"


HEADINGS = {"society": society_page, "digits": digits_page}


def transcript(game):
    setup = Setup(game, 3, game.house_rules[-1:])
    lines, page = [f"{setup}, seed {SEED}"], None
    for state, seat, move, step in play(setup, SEED):
        if game.page(state) != page:
            page = game.page(state)
            lines += ["", HEADINGS[game.name](game.view(state))]
            lines += [f"  seat {each} holds {game.hand(state, each).cards}" for each in range(3)]
        lines.append(f"  seat {seat}: {'time runs out' if move is None else move}")
        lines += [f"  => {event}" for event in step.events]
    return "\n".join([*lines, "", str(game.result(step.state)), ""])


@pytest.mark.parametrize("name", GAMES)
def test_a_game_goes_as_recorded(name):
    assert transcript(GAMES[name]) == (RECORDINGS / f"{name}.txt").read_text()


if __name__ == "__main__":
    for name, game in GAMES.items():
        (RECORDINGS / f"{name}.txt").write_text(transcript(game))
