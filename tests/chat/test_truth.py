"""The bot acts on what holds now, and says nothing that is not so."""

import pytest
from msgspec.structs import replace

from tests.chat.test_absence import let_time_run_out, paused_table
from tests.support.players import buttons_for
from tests.support.stage import RICH_HAND, explains, readable, says
from tgbot.games.digits.model import BackTo, DigitsFault, Place
from tgbot.games.society.model import Bid, Pass
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.tables.timing import DAY, HOUR


async def test_an_old_rematch_button_gets_round_no_setting(stage):
    party = await stage.party(2)
    await party.say(party.admin, "/settings")
    await party.press(party.admin, intents.SetTurn, seconds=120)
    old = intents.button_data(intents.RematchHere("digits", 30, 3, "", 0))
    await party.tap(party.people[0], party.last, old)
    assert (party.table.options.turn_seconds, party.table.options.rules) == (120, ())


async def test_rights_follow_a_promotion_and_a_demotion_at_once(stage):
    party = await stage.party(1)
    person = party.people[0]
    await party.say(person, "/settings")
    for is_admin in (False, True, False):
        party.chat.admins[1:] = [person] * is_admin
        answer = await party.press(person, intents.SetAdminsOnly)
        assert says(answer, notices.SAVED if is_admin else notices.ADMINS_ONLY)


async def test_an_anonymous_admin_may_press_an_admins_button(stage):
    party = await stage.party(1)
    party.chat.anonymous_admins.append(party.admin)
    await party.say(party.admin, "/settings", as_chat=party.chat)
    assert says(await party.press(party.admin, intents.SetAdminsOnly), notices.SAVED)


async def test_new_names_of_people_groups_and_topics_are_followed(stage):
    forum = await stage.party(3, kind="forum")
    party = forum.in_topic(stage.telegram.open_topic(forum.chat, "Cards"))
    await party.auction()
    person = party.mover
    stage.telegram.people[person.id] = renamed = type(person)(person.id, "Annette")
    await party.move(renamed, Bid(1))
    stage.telegram.rename_chat(party.chat, "Family")
    stage.telegram.rename_topic(party.chat, party.topic, "Games")
    await stage.settle()

    assert "Annette" in party.board.text
    assert "Family / Games" in party.hand(party.people[1]).text
    await party.play()
    await stage.until(lambda: f"standings:{party.chat.id}" in stage.stored_keys)
    assert "Nettie" in (await party.say(type(person)(person.id, "Nettie"), "/top"))[0].text


async def test_the_bot_answers_to_a_new_username(stage):
    party = await stage.party(3)
    await party.auction()
    stage.telegram.bot.username = "new_name_bot"

    await party.say(party.mover, "/bid@new_name_bot 5")
    await party.say(party.mover, "6", reply_to=party.board)
    advice, *_ = await party.say(party.admin, "/help")
    assert party.table.moves == 2
    assert "@new_name_bot" in advice.text


async def test_a_bystander_cannot_stop_a_paused_game(stage):
    party = await paused_table(stage)
    (reply,) = await party.say(stage.telegram.add_person("Guest"), "/stop")
    assert says(reply, notices.ADMINS_ONLY)
    await party.say(party.people[0], "/stop")
    assert party.table is None


@pytest.mark.parametrize(("leaver", "stops"), [(2, True), (0, False)], ids=["another", "the voter"])
async def test_a_vote_to_stop_is_recounted_when_someone_leaves(stage, leaver, stops):
    party = await stage.party(3)
    await party.auction()
    await party.say(party.people[0], "/stop")
    await party.say(party.people[leaver], "/leave")
    assert party.table is None if stops else party.table.stop_votes == ()


async def test_with_no_clock_a_lobby_waits_for_days(stage):
    await stage.start(default_turn=0)
    party = await stage.party(1)
    await party.lobby("society")
    await stage.skip(6 * DAY)
    assert party.table is not None
    await stage.skip(DAY + HOUR)
    assert party.table is None


async def test_notify_gives_the_link_and_points_to_an_open_lobby(stage):
    party = await stage.party(2, started=False)
    person, other = party.people
    await party.say(person, "/help")
    assert (await party.press(person, intents.Notify)).opens.endswith("?start=notify")
    assert says((await party.whisper(person, "/start notify"))[0], notices.CAN_WRITE_NOW)

    await party.say(other, "/society")
    (reply,) = await party.say(person, "/notify")
    await party.press(person, intents.Join, reply)
    assert len(party.table.seats) == 2


async def test_between_games_a_private_chat_keeps_the_language_last_played_in(stage):
    await stage.start({"language": "fa"})
    party = await stage.party(2, "ru")
    await party.begin("digits")
    await party.say(party.admin, "/stop")

    (reply,) = await party.whisper(party.people[1], "/start")
    assert says(reply, "Hello! I host card games.", "ru")
    assert len(buttons_for(reply, intents.SetLanguage)) == 3


async def test_someone_who_left_is_not_crowned(stage):
    party = await stage.party(2)
    await party.deal((5, 8, 7, 2), (10, 10, 2, 2))
    await party.say(party.people[0], "/number 5278")
    await party.say(party.people[0], "/leave")
    await party.say(party.people[1], "/number 1122")

    assert "🏆 🤖" in readable(party.last.text)
    assert "Anna" not in party.last.text


async def test_someone_who_cannot_bid_is_told_why(stage):
    party = await stage.party(5)
    await party.auction(RICH_HAND, RICH_HAND, (0,), RICH_HAND, RICH_HAND)
    await party.move(party.mover, Pass())
    await party.move(party.mover, Bid(1))
    told = [(await party.move(person, Bid(2))).text for person in party.people[:3]]
    assert all(
        part in text for part, text in zip(("passed", "highest", "no money"), told, strict=True)
    )

    await party.say(party.admin, "/stop")
    assert "rest of the game" not in party.hand(party.people[2]).text


async def test_a_second_undo_does_not_deny_the_cards_that_are_placed(stage):
    party = await stage.party(2)
    await party.deal()
    person, hand = party.mover, party.hand(party.mover)
    for position in range(4):
        await party.move(person, Place(position), hand)
    undo = buttons_for(hand, intents.Play, move=["u", 3])[0]
    await party.move(person, BackTo(3), hand)
    assert explains(await party.tap(person, hand, undo), DigitsFault.ALREADY_UNDONE, game="digits")


async def test_a_move_that_timed_out_is_not_praised(stage):
    party = await stage.party(2)
    await party.deal((5, 2, 7, 8), (9, 8, 7, 2))
    await let_time_run_out(stage, 120)
    hand = party.hand(party.people[0])
    assert says(hand, "Time ran out. The closest number was {number}.", number=5278)
    assert "🌟" not in hand.text


async def test_the_clock_for_paying_is_shown_reminded_of_and_no_missed_turn(stage):
    party = await stage.party(3)
    await party.auction()
    buyer = party.mover
    for move in (Bid(5), Pass(), Pass()):
        await party.move(party.mover, move)
    await party.tamper(
        lambda table: replace(
            table, seats=(replace(table.seats[0], missed_turns=1), *table.seats[1:])
        )
    )
    assert all("20 seconds" in each.text for each in (party.board, party.hand(buyer)))

    await stage.skip(11)
    assert (party.last, party.last.silent) == (party.board, False)
    await stage.skip(10)
    assert party.state.sales
    assert party.table.seats[0].playing
