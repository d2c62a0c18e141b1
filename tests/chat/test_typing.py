"""Commands and numbers as people really type them."""

import pytest

from tests.support.players import buttons_for
from tests.support.stage import explains, says
from tgbot.games.digits.model import DigitsFault
from tgbot.games.society.model import Bid, Pass, SocietyFault
from tgbot.i18n.reading import Unreadable
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.tables.faults import TableFault


async def test_bids(stage):
    party = await stage.party(3)
    await party.auction()
    bot = stage.telegram.bot_username.title()
    typed = ["/bid 12", "/bid ۱۳", "/bid ١٤", "/BID  15", f"/bid@{bot} 16", "/bid 17."]
    for amount, text in enumerate([*typed, "/bid \u200f18\u200e"], start=12):
        assert await party.say(party.mover, text) == []
        assert party.state.calls[-1].amount == amount
    await party.say(party.mover, "۱۹", reply_to=party.board)
    assert party.state.calls[-1].amount == 19


async def test_passes(stage):
    party = await stage.party(5)
    await party.auction()
    await party.say(party.mover, "/pass")
    for text in ("پاس", "пас", "Пас!"):
        await party.say(party.mover, text, reply_to=party.board)
    assert [call.amount for call in party.state.calls] == [None] * 4


async def test_bids_that_are_refused(stage):
    party = await stage.party(3)
    await party.auction()
    for text, reason, numbers in [
        ("/bid", Unreadable.MISSING, ()),
        ("/bid 0", SocietyFault.BID_TOO_LOW, (1,)),
        ("/bid -3", Unreadable.NEGATIVE, ()),
        ("/bid 2.5", Unreadable.NOT_WHOLE, ()),
        ("/bid ²", Unreadable.NOT_A_NUMBER, ()),
        ("/bid " + "9" * 4000, Unreadable.TOO_LONG, ()),
    ]:
        (answer,) = await party.say(party.mover, text) or [party.hand(party.mover)]
        assert explains(answer, reason, *numbers, game="society")
    assert party.table.moves == 0


async def test_numbers(stage):
    party = await stage.party(8)
    await party.deal(*[(5, 8, 7, 2)] * 5, *[(10, 8, 7, 2)] * 3)
    for text in ("۵۲۷۸", "5 2 7 8", "5-2-7-8"):
        await party.say(party.mover, text, reply_to=party.board)
    for text in ("5,278", "۵٬۲۷۸"):
        await party.whisper(party.mover, text)
    assert [play.number for play in party.state.plays] == [5278] * 5


@pytest.mark.parametrize("text", ["10 2 7 8", "10-2-7-8", "1278"])
async def test_a_ten_is_the_digit_one(stage, text):
    party = await stage.party(2)
    await party.deal((10, 8, 7, 2), (5, 8, 7, 2))
    await party.say(party.mover, f"/number {text}")
    assert party.state.plays[0].number == 1278


async def test_a_number_that_the_cards_cannot_make(stage):
    party = await stage.party(2)
    await party.deal()
    (reply,) = await party.say(party.mover, "/number 5279")
    assert explains(reply, DigitsFault.NOT_IN_HAND, 5279, 9, game="digits")
    (reply,) = await party.say(party.mover, "/bid 5278")
    assert explains(reply, TableFault.OTHER_GAME)
    assert party.table.moves == 0


async def test_languages(stage):
    party = await stage.party(1)
    for text in ("/lang FA", "/lang فارسی", "/lang فارسي", "/lang persian"):
        await party.say(party.admin, "/lang ru")
        await party.say(party.admin, text)
        assert stage.redis.hget(f"{stage.prefix}prefs:{party.chat.id}", "language") == "fa"
    (reply,) = await party.say(party.admin, "/lang klingon")
    assert says(reply, notices.UNKNOWN_LANGUAGE, "fa")
    assert len(buttons_for(reply, intents.SetLanguage)) == 3


async def test_a_number_in_reply_to_an_earlier_auction_is_no_bid(stage):
    party = await stage.party(3)
    await party.auction()
    earlier = party.board
    await party.say(party.admin, "/board")
    for person in party.people:
        await party.move(person, Pass())
    for text in ("5", "/bid 5"):
        (reply,) = await party.say(party.mover, text, reply_to=earlier)
        assert explains(reply, TableFault.OLD_PAGE)
    assert party.state.calls == ()


async def test_nobody_bids_on_a_luxury_that_has_not_been_shown(stage):
    party = await stage.party(3)
    await party.auction()
    banker, second, third = party.people
    await party.move(banker, Pass())
    await party.move(second, Pass())
    stage.telegram.inject("429", chat=party.chat, retry_after=30)

    stage.telegram.say(third, party.chat, "/pass")
    stage.telegram.say(banker, party.chat, "/bid 5")
    await stage.until(lambda: explains(party.hand(banker), TableFault.OLD_PAGE))

    assert (len(party.state.sales), party.state.calls) == (1, ())


async def test_talk_and_other_bots_commands_get_no_reply_in_a_group(stage):
    party = await stage.party(3)
    await party.auction()
    table, mover = party.table, party.mover
    party.chat.bot_status = "administrator"

    for text in ("/bid@other_bot 5", "/dance", "hello", "5"):
        assert await party.say(mover, text) == []
    assert await party.say(mover, "nice one", reply_to=party.board) == []
    assert await party.say(party.admin, "5", reply_to=party.board) == []
    for text in ("I have 2 cats", "you should play more"):
        assert await party.say(mover, text, reply_to=party.board) == []
    assert await party.say(mover, "just send /play next time") == []

    assert party.table == table


@pytest.mark.parametrize("text", ["/dance", "hello", "/help", "/start"])
async def test_a_private_chat_gets_help(stage, text):
    solo = await stage.solo()
    (reply,) = await solo.say(solo.admin, text)
    assert buttons_for(reply, intents.Show, menu="games")


@pytest.mark.parametrize("in_private", [False, True])
async def test_a_pass_sent_twice_does_not_pass_on_the_next_lot(stage, in_private):
    party = await stage.party(3)
    await party.auction((9, 1), (9, 1), (9, 1))
    banker = party.mover
    for move in (Bid(1), Bid(10), Pass()):
        await party.move(party.mover, move)

    # Both are sent before the next board can have been seen.
    stage.telegram.latency = 0.5
    for _ in range(2):
        stage.telegram.say(banker, party.private(banker) if in_private else party.chat, "/pass")
    await stage.settle()

    assert (len(party.state.sales), party.state.calls) == (1, ())


async def test_a_number_in_private_is_never_guessed_to_be_for_some_game(stage):
    stopped, party = await stage.party(3), await stage.party(3)
    person = party.people[0] = stopped.people[0]
    await stopped.auction()
    old_hand = stopped.hand(person)
    await stopped.say(stopped.admin, "/stop")
    await party.auction()

    (reply,) = await party.whisper(person, "12", reply_to=old_hand)
    assert explains(reply, TableFault.GONE)
    (lobby,) = await party.whisper(person, "/society")
    await party.press(person, intents.Begin, lobby)
    assert any(says(each, notices.WHICH_TABLE) for each in await party.whisper(person, "25"))
    assert party.table.moves == 0


async def test_the_reason_for_a_refused_bid_waits_for_start(stage):
    party = await stage.party(3, started=False)
    await party.auction()
    await party.say(party.mover, "/bid 999")
    arrived = await party.whisper(party.mover, "/start hand")
    assert any(explains(each, SocietyFault.BEYOND_MONEY, 90, game="society") for each in arrived)
