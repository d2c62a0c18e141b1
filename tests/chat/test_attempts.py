"""What has one meaning is taken, and the rest gets a hint."""

import pytest

from tests.support.players import buttons_for, intent_of
from tests.support.stage import explains, says
from tgbot.games.society.model import Pass, SocietyFault
from tgbot.i18n.reading import Unreadable
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.screens.games import SCREENS


@pytest.fixture
async def party(stage):
    party = await stage.party(3)
    party.chat.bot_status = "administrator"
    await party.auction()
    return party


async def test_bids_in_every_form(stage, party):
    bot = stage.telegram.bot_username
    commands = ["/bid3", "/bid۴", f"/bid5@{bot}", "/bid_6", "/bid: 7", "8 /bid", f"@{bot} /bid 9"]
    replies = ["ставлю 10", "11$", "۱۲ تا", "thirteen", "1️⃣4️⃣", "پانزده", "I bid 16, please"]
    for amount, text in enumerate([*commands, *replies], start=3):
        reply_to = party.board if text in replies else None
        assert await party.say(party.mover, text, reply_to=reply_to) == []
        assert party.state.calls[-1].amount == amount, text
    await party.say(party.mover, "двадцать пять", reply_to=party.board)
    assert party.state.calls[-1].amount == 25


@pytest.mark.parametrize("text", ["я пас", "ну, пас", "من پاس", "ok pass", "/bid pass"])
async def test_passes_in_every_form(party, text):
    await party.say(party.mover, text, reply_to=party.board)
    assert [call.amount for call in party.state.calls] == [None]


async def test_what_could_mean_two_things_gets_a_hint(party):
    for text in ("не пас", "пас?", "12 or 13", "تا ۱۲", "+5"):
        (reply,) = await party.say(party.mover, text, reply_to=party.board)
        assert explains(reply, Unreadable.NOT_A_NUMBER), text
    (reply,) = await party.say(party.mover, "well then /bid 5 I think")
    assert says(reply, notices.COMMAND_FIRST)
    assert await party.say(party.mover, "نه", reply_to=party.board) == []
    assert await party.say(party.admin, "you should /bid 5") == []
    assert party.table.moves == 0


async def test_an_edit_mends_a_typo_and_never_replays_a_move(stage, party):
    telegram, first = stage.telegram, party.mover

    async def edit(message, text):
        last = party.last
        telegram.edit(message, text)
        await stage.settle()
        return party.last is not last and says(party.last, notices.EDIT_IGNORED)

    typo = telegram.say(first, party.chat, "/bd 7")
    talk = telegram.say(first, party.chat, "hm")
    assert not await edit(typo, "/bid 7")
    for amount in (8, 9):
        await party.say(party.mover, f"/bid {amount}")

    assert not await edit(typo, "/bid 7"), "as when someone reacts to it"
    assert await edit(typo, "/bid 20")
    assert await edit(talk, "/bid 20")
    assert (party.table.moves, party.mover) == (3, first)


@pytest.mark.parametrize("text", ["15+5+3", "/pay 3 5 15", "۱۵ + ۵ + ۳ = ۲۳"])
async def test_a_payment_can_be_typed(party, text):
    await party.say(party.mover, "/bid 23")
    for move in (Pass(), Pass()):
        await party.move(party.mover, move)

    await party.whisper(party.mover, "15+6+2")
    assert explains(party.hand(party.mover), SocietyFault.WRONG_PAYMENT, game="society")
    await party.say(party.mover, text, reply_to=party.board)
    assert party.state.sales[0].paid == (15, 5, 3)


async def test_a_bid_typed_in_private_is_confirmed_in_the_hand(party):
    person = party.mover
    (hand,) = await party.whisper(person, "7")
    assert says(hand, "You bid {amount}", amount=7)


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("1111-9999", "digits"),
        ("۱۱۱۱", "digits"),
        ("High Society", "society"),
        ("высшее общество", "society"),
        ("های سوسایتی", "society"),
    ],
)
async def test_a_game_is_found_by_its_name(stage, text, game):
    party = await stage.party(1)
    (rules,) = await party.say(party.admin, f"/rules {text}")
    assert rules.text.splitlines()[0].endswith(SCREENS[game].TITLE)
    await party.say(party.admin, f"/play {text}")
    assert party.table.game == game


async def test_an_unknown_game_gets_a_choice(party):
    (reply,) = await party.say(party.admin, "/rules chess")
    assert says(reply, notices.UNKNOWN_GAME)
    assert {intent_of(each).game for each in buttons_for(reply, intents.Show)} >= {"digits"}


async def test_a_language_however_it_is_written(stage):
    party = await stage.party(1)
    named = ["/lang ru-RU", "/lang_fa", "/lang по-русски", "/lang 🇮🇷", "/language на русском"]
    for text, code in zip([*named, "/lang زبان فارسی"], ["ru", "fa"] * 3, strict=True):
        await party.say(party.admin, text)
        assert stage.redis.hget(f"{stage.prefix}prefs:{party.chat.id}", "language") == code, text
