"""The guided games, and who is offered them."""

from itertools import product
from random import Random

import pytest

from tests.support.players import buttons_for, choose_presses, move_buttons, right_answer
from tests.support.stage import explains, readable, says
from tgbot.games import GAMES
from tgbot.games.interface import Refusal
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.tables.faults import TableFault

MOST_PRESSES = 15


async def learn(stage, solo, pick=0):
    """Gives each screen that asked for something, the number of presses, and the result."""
    screens, presses, chance = [], 0, Random(pick)

    def news():
        _, is_told, advice = readable(solo.last.text).partition("🎓")
        return is_told and not any(screen.endswith(advice) for screen in screens)

    while await stage.until(news) and not buttons_for(board := solo.last, intents.Show):
        screens.append(readable(board.text))
        if answer := right_answer(board):
            turn = [answer]
        elif move_buttons(board, "c"):
            turn = choose_presses(board, chance)
        else:
            turn = [board.buttons[0][pick]]
        for button in turn:
            await solo.tap(solo.admin, board, button)
        presses += len(turn)
    return screens, presses, board


@pytest.mark.parametrize(("language", "pick"), [("en", 0), ("fa", -1), ("ru", -1)])
@pytest.mark.parametrize("game", GAMES)
async def test_it_takes_few_presses_and_counts_for_nothing(stage, game, language, pick):
    solo = await stage.solo(language)
    await solo.say(solo.admin, "/learn")
    await solo.press(solo.admin, intents.Learn, game=game)
    _, presses, result = await learn(stage, solo, pick)

    assert 1 + presses <= MOST_PRESSES
    assert readable(result.text).startswith("🏆")
    assert "🎓" in result.text
    await stage.until(lambda: not any(key.startswith("table:") for key in stage.stored_keys))
    assert not [key for key in stage.stored_keys if key.startswith(("standings", "progress"))]


async def test_high_society_shows_each_thing_once(stage):
    solo = await stage.solo()
    await solo.say(solo.admin, "/learn society")
    screens, _, result = await learn(stage, solo)
    told = "\n".join(screens)
    for part in ("Open the bidding", "So pass.", "secret limit", "costs you 4", "you overpay"):
        assert part in told
    for part in ("Anna wins!", "Fox has the most points, but the least money", "boxed game"):
        assert part in readable(result.text)


def test_every_way_through_the_script_has_the_ending_that_is_told():
    game = GAMES["society"]
    for moves in product(*game.guide.script):
        state = game.guide.opening
        for move in moves:
            step = game.apply(state, game.awaited(state), move)
            assert not isinstance(step, Refusal)
            state = step.state
        points = [player.points for player in game.view(state).players]
        assert (game.result(state).places, points.index(max(points))) == ((0, 1, 2), 2)
        assert [(sale.price, sale.paid) for sale in state.sales[1:3]] == [(25, (14, 11)), (7, (7,))]


async def test_a_move_off_the_script_is_explained_and_asking_again_makes_no_second_game(stage):
    solo = await stage.solo()
    await solo.say(solo.admin, "/learn society")
    assert explains((await solo.say(solo.admin, "/bid 20"))[-1], TableFault.OFF_SCRIPT)
    await solo.say(solo.admin, "1")
    await stage.until(lambda: "Raise again" in solo.board.text)
    await solo.say(solo.admin, "/start learnsociety")
    assert "Raise again" in solo.board.text
    assert sum(key.startswith("table:") for key in stage.stored_keys) == 1


async def test_in_a_group_it_leads_to_the_private_chat(stage):
    party = await stage.party(1)
    (reply,) = await party.say(party.admin, "/learn 1111")
    assert reply.buttons[0][0].url.endswith("?start=learndigits")


def offers(message):
    return any("🎓" in button.text for row in message.buttons for button in row)


async def test_it_is_offered_at_a_persons_first_table_and_not_again(stage):
    party = await stage.party(2, started=False)
    await party.lobby("society")
    assert offers(party.board)
    (welcome,) = await party.whisper(party.people[1], "/start hand")
    assert says(welcome, notices.HAND_WILL_COME)
    assert offers(welcome)

    await party.say(party.admin, "/stop")
    await party.lobby("society")
    assert not offers(party.board)
    await party.press(party.admin, intents.Join)
    assert offers(party.board)
