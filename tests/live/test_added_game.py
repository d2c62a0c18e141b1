"""A game whose felt uses only what the page first offered: no spots, no beats, listed picks."""

import pytest

from tests.extending import heaps_screens
from tests.extending.heaps import Heaps, Take
from tests.live.driving import ASKED
from tests.support.pages import is_own_turn
from tgbot.games import GAMES
from tgbot.screens.felt import Card, Felt, Holding
from tgbot.screens.games import SCREENS
from tgbot.screens.games.extras import Extras


@pytest.fixture(params=["choose", "order"])
async def party(stage, live, monkeypatch, request):
    def felt(scene, view, hand):
        picks = [([0, 1], scene.move_data(Take(0, 1)))]
        held = Holding([Card("🪨", "🪨")] * 2, "", request.param, [], picks, "Take")
        return Felt(holding=held if hand else None)

    monkeypatch.setitem(GAMES, "heaps", Heaps())
    monkeypatch.setitem(SCREENS, "heaps", heaps_screens)
    monkeypatch.setattr(heaps_screens, "EXTRAS", Extras(felt=felt), raising=False)
    party = await stage.party(2)
    await party.begin("heaps")
    return party


async def test_alike_cards_make_a_pick_whichever_is_tapped_first(stage, phone_for, party):
    phone = await phone_for(party.mover, party.board)
    await phone.sees(ASKED)
    for nth in (1, 0):
        await phone.tap(":is(.hand, .purse) .card", nth)
    await phone.tap(":is(#confirm, #pay)")
    await stage.until(lambda: party.table.moves == 1)


async def test_a_time_out_is_shown_and_an_older_page_keeps_its_cards(stage, live, party):
    late = party.mover
    old, new = [await live.open(late, party.board, name=name) for name in ("", "new")]
    assert old.frame["felt"]["holding"]["picks"]
    await stage.skip(new.frame["clock"][0] + 1)
    await new.until(lambda: not is_own_turn(new.frame))
    assert "time is up" in new.beats[0]["felt"]["latest"]
