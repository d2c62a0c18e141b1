"""Settings, house rules, the coach and rematches."""

import pytest

from tests.support.players import buttons_for, move_buttons
from tests.support.stage import readable, says
from tgbot.games import GAMES
from tgbot.games.digits.model import Confirm, GoOn, KeyLeft
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.screens.games import SCREENS

RULES = [(name, rule) for name, game in GAMES.items() for rule in game.house_rules]


async def choose(party, kind, **fields):
    await party.say(party.admin, "/settings")
    return await party.press(party.admin, kind, **fields)


@pytest.mark.parametrize(("game", "rule"), RULES)
async def test_a_house_rule_is_off_until_chosen_and_then_named_on_the_lobby(stage, game, rule):
    party = await stage.party(3, "ru")
    name = SCREENS[game].HOUSE_RULES[rule][0]
    await party.lobby(game)
    assert party.table.options.rules == ()
    await party.say(party.admin, "/stop")

    await choose(party, intents.SetRule, rule=rule, on=True)
    await party.lobby(game)
    assert says(party.board, name, "ru")
    await party.press(party.people[0], intents.Begin)
    assert party.table.options.rules == (rule,)
    assert await party.play()


@pytest.mark.parametrize(("seconds", "moves"), [(0, 0), (3600, 1)])
async def test_a_slow_clock_or_none(stage, seconds, moves):
    party = await stage.party(3)
    await choose(party, intents.SetTurn, seconds=seconds)
    await party.auction()

    await stage.skip(1801)
    assert party.table.moves == 0
    await stage.skip(1801)
    assert party.table.moves == moves


async def test_admins_only(stage):
    party = await stage.party(1)
    member = party.people[0]
    await party.say(member, "/settings")
    assert says(await party.press(member, intents.SetAdminsOnly), notices.ADMINS_ONLY)
    assert says(await party.press(member, intents.SetTurn, seconds=30), notices.SAVED)

    await party.press(party.admin, intents.SetAdminsOnly, on=True)
    assert says(await party.press(member, intents.SetTurn, seconds=0), notices.ADMINS_ONLY)
    (reply,) = await party.say(member, "/lang fa")
    assert says(reply, notices.ADMINS_ONLY)


@pytest.fixture
async def pupil(stage):
    """A party whose first player has played 5278 against 4239, and must work it out."""
    party = await stage.party(2)
    await choose(party, intents.SetRule, rule="work_it_out")
    await party.deal()
    await party.say(party.mover, "/number 5278")
    assert "1039" not in party.board.text + party.hand(party.mover).text
    return party


def assert_scored(party):
    assert party.state.tallies[0].score == 1039
    assert party.mover is party.people[1]


async def test_the_difference_on_the_keypad(pupil):
    for digit in (9, 3, 0, 1):
        await pupil.move(pupil.mover, KeyLeft(digit))
    await pupil.move(pupil.mover, Confirm())
    assert_scored(pupil)


async def test_a_wrong_answer_gets_a_hint_and_then_the_worked_subtraction(pupil):
    person = pupil.mover
    await pupil.whisper(person, "1049")
    assert "tens" in pupil.hand(person).text
    assert "1039" not in pupil.hand(person).text

    await pupil.say(person, "1041", reply_to=pupil.board)
    assert "18 − 9 = 9" in readable(pupil.hand(person).text)
    await pupil.move(person, GoOn(), pupil.hand(person))
    assert_scored(pupil)


async def test_a_time_out_skips_the_question(stage, pupil):
    await stage.skip(61)
    await stage.skip(61)
    assert_scored(pupil)


async def test_a_rematch_takes_the_present_settings_keeps_the_computers_and_passes_the_deal_on(
    stage,
):
    party = await stage.party(3)
    await choose(party, intents.SetRule, rule="finish_round")
    await party.begin("digits", computers=1)
    before = party.table
    await party.play()
    await choose(party, intents.SetRule, rule="finish_round", on=False)

    await party.press(party.people[2], intents.Rematch)
    assert [seat.user for seat in party.table.seats] == [party.people[2].id, None]
    for person in reversed(party.people[:2]):
        await party.press(person, intents.Rematch)
    await party.press(party.people[0], intents.Begin)

    after = party.table
    assert (before.options.rules, after.options.rules) == (("finish_round",), ())
    assert [(seat.user, seat.level) for seat in after.seats] == [
        (seat.user, seat.level) for seat in before.seats
    ]
    assert after.state.dealer == (before.state.dealer + 1) % 4


async def test_the_boards_menu_has_a_button_for_the_rest(stage):
    party = await stage.party(3)
    await party.auction()
    await party.press(party.mover, intents.ShowActions)
    menu = party.last
    assert all(
        buttons_for(menu, kind) for kind in (intents.Stop, intents.PostBoard, intents.SendHand)
    )
    await party.confirm(party.people[2], intents.Leave, menu)
    assert party.table.seat_of(party.people[2].id) is None
    assert move_buttons(party.board, "x")
