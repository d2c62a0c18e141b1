"""What happens to real chats."""

import itertools

import pytest

from tests.support.players import buttons_for, move_buttons
from tests.support.stage import says
from tgbot.games.society.model import Bid
from tgbot.reception import intents
from tgbot.screens import notices


def greetings(chat):
    return [each for each in chat.messages if buttons_for(each, intents.SetLanguage)]


def menus_set(stage, **scope):
    calls = (call.params for call in stage.telegram.calls if call.method == "setMyCommands")
    return [params for params in calls if params["scope"] == scope]


@pytest.mark.parametrize("kind", ["group", "supergroup"])
@pytest.mark.parametrize(
    ("app_language", "spoken"), [("fa-IR", "fa"), ("ru", "ru"), ("pt-br", "en"), (None, "en")]
)
async def test_a_group_is_greeted_once_in_the_language_of_whoever_added_the_bot(
    stage, kind, app_language, spoken
):
    await stage.start()
    inviter = stage.telegram.add_person("Anna", language_code=app_language)
    chat = stage.telegram.add_group("Friends", [inviter], kind=kind)

    stage.telegram.add_bot(chat, inviter)
    stage.telegram.say(inviter, chat, f"/start@{stage.telegram.bot_username} play")
    await stage.settle()

    (greeting,) = [message for message in chat.messages if message.from_bot]
    assert says(greeting, "Hello! I host card games.", spoken)


async def test_every_command_in_the_menus_works_and_the_menus_follow_the_language(stage):
    party = await stage.party(1, "ru")
    await stage.until(lambda: len(menus_set(stage, type="all_private_chats")) == 4)
    by_language = {each.get("language_code"): each for each in menus_set(stage, type="default")}
    assert by_language.keys() == {None, "fa", "ru", "en"}
    in_this_group = menus_set(stage, type="chat", chat_id=party.chat.id)[-1]
    assert in_this_group["commands"] == by_language["ru"]["commands"]

    for command in (each["command"] for each in in_this_group["commands"]):
        last = party.chat.last_message_id
        stage.telegram.say(party.admin, party.chat, f"/{command}")
        await stage.until(lambda: party.chat.last_message_id > last + 1)  # noqa: B023
        await party.say(party.admin, "/stop")


async def test_games_in_two_topics_and_general_stay_apart_and_a_fourth_has_no_board(stage):
    general = await stage.party(2, kind="forum")
    *topics, fourth = [
        general.in_topic(stage.telegram.open_topic(general.chat, name)) for name in "XYZ"
    ]
    for party in (general, *topics):
        await party.begin("digits")
    assert "Friends / Y" in general.hand(general.people[0]).text
    (reply,) = await fourth.say(general.admin, "/digits")
    assert says(reply, notices.ANOTHER_TABLE)
    assert reply.topic == fourth.topic

    for party in (general, *topics):
        since = general.chat.last_message_id
        await party.play()
        assert {each.topic for each in general.chat.messages if each.id > since} == {party.topic}


async def test_a_chain_of_replies_is_no_topic(stage):
    party = await stage.party(2, kind="supergroup")
    remark = stage.telegram.say(party.admin, party.chat, "shall we?")
    await party.say(party.people[0], "/digits", reply_to=remark)
    await party.say(party.people[1], "/join")
    assert len(party.table.seats) == 2


MISHAPS = {
    "topic closed": (
        lambda telegram, party: telegram.close_topic(party.chat, party.topic),
        lambda telegram, party: telegram.reopen_topic(party.chat, party.topic),
    ),
    "topic deleted": (lambda telegram, party: telegram.delete_topic(party.chat, party.topic), None),
    "muted": (
        lambda telegram, party: telegram.mute_bot(party.chat),
        lambda telegram, party: telegram.unmute_bot(party.chat),
    ),
    "removed": (
        lambda telegram, party: telegram.remove_bot(party.chat),
        lambda telegram, party: telegram.add_bot(party.chat, party.admin),
    ),
}


async def silenced_table(stage, mishap):
    forum = await stage.party(3, kind="forum")
    party = forum.in_topic(stage.telegram.open_topic(forum.chat))
    await party.auction()
    MISHAPS[mishap][0](stage.telegram, party)
    await stage.skip(31)
    assert party.record.board.shut
    return party


@pytest.mark.parametrize("mishap", MISHAPS)
async def test_a_table_that_cannot_speak_stops_trying_and_later_expires(stage, mishap):
    party = await silenced_table(stage, mishap)
    calls, table_id = len(stage.telegram.calls), party.table_id

    await stage.skip(3600)
    assert party.table.moves == 0
    await stage.skip(stage.timing.paused_table)
    await stage.until(lambda: f"table:{table_id}" not in stage.stored_keys)

    assert stage.writes_to(party.chat, calls) == []


@pytest.mark.parametrize("mishap", ["topic closed", "muted", "removed"])
async def test_it_plays_on_when_the_bot_may_speak_again(stage, mishap):
    party = await silenced_table(stage, mishap)
    await stage.skip(3600)
    MISHAPS[mishap][1](stage.telegram, party)
    await stage.skip(20)

    await party.move(party.people[0], Bid(3))
    assert party.mover is party.people[1]


@pytest.mark.parametrize("signs", [*itertools.permutations(("member", "to", "from")), ()])
async def test_a_group_becomes_a_supergroup_in_mid_game(stage, signs):
    await stage.start(greeting_pause=2)
    party = await stage.party(2, "ru")
    await party.begin("digits")
    await party.play()
    await party.deal()
    old_board, mover = party.board, party.mover

    party.chat = stage.telegram.migrate(party.chat, signs)
    # With no sign at all, the first message sent to the old group tells.
    await stage.skip(0 if signs else 61)

    assert party.table.home.language == "ru"
    assert party.mover is mover
    assert (await party.tap(mover, old_board, move_buttons(old_board, "c")[0])).text
    assert party.state.drafts[0].order == (0,)
    (top,) = await party.say(party.admin, "/top")
    assert "Борис" in top.text
    assert greetings(party.chat) == []


async def test_a_deleted_board_or_hand_is_posted_again(stage):
    party = await stage.party(2)
    await party.deal()
    first, second = party.people
    stage.telegram.delete(party.board)
    stage.telegram.delete(party.hand(second))

    await party.say(first, "/number 5278")
    assert party.mover is second
    assert move_buttons(party.hand(second), "c")

    stage.telegram.delete(party.board)
    await stage.skip(61)
    assert party.mover is second, "the nudge has found it missing"


async def test_hand_and_board_are_sent_again_on_request(stage):
    party = await stage.party(3)
    await party.auction()
    person = party.people[1]
    board, hand = party.board, party.hand(person)

    await party.say(person, "/board")
    await party.say(person, "/hand")
    assert (party.board.text, party.hand(person).text) == (board.text, hand.text)
    assert party.board.id > board.id
    assert party.hand(person).id > hand.id
    assert len(await party.whisper(person, "/hand")) == 1


async def test_the_language_changes_in_mid_game(stage):
    party = await stage.party(2, "ru")
    await party.deal()
    first, second = party.people
    await party.whisper(second, "/lang en")

    await party.say(party.admin, "/lang fa")
    assert "۴۲۳۹" in party.board.text
    assert "۴۲۳۹" in party.hand(first).text
    assert not any("۴" in message.text for message in party.private(second).messages)
    await stage.skip(61)
    assert not party.last.silent
    assert says(party.last, "{name}, tap your cards in order", "fa", name=first.name)
    assert says(buttons_for(await party.play(), intents.Rematch)[0], "Rematch", "fa")


async def test_buttons_and_replies_suffice_when_privacy_mode_hides_commands(stage):
    party = await stage.party(3)
    (rules,) = await party.say(party.admin, "/rules")
    await party.auction()
    assert f"/bid@{stage.telegram.bot_username}" in rules.text

    stage.telegram.other_bot_says(party.chat, "beep")
    await party.say(party.mover, "/bid 5")
    await party.say(party.mover, "6", reply_to=party.board)
    assert [call.amount for call in party.state.calls] == [6]


async def test_a_press_from_an_inaccessible_message_or_too_late_to_answer(stage):
    party = await stage.party(3, kind="forum")
    await party.auction()
    telegram, board = stage.telegram, party.board

    await telegram.press(party.mover, board, move_buttons(board, "x")[0], True).answered()
    await stage.settle()
    late = telegram.press(party.mover, board, move_buttons(board, "x")[0], age=60)
    await stage.settle()
    menu = intents.button_data(intents.Show("help"))
    answer = await telegram.press(party.admin, board, menu, inaccessible=True).answered()

    assert (party.table.moves, late.answer) == (2, None)
    assert says(answer, notices.UNKNOWN_BUTTON)


@pytest.mark.logs_errors
async def test_an_update_that_cannot_be_parsed_is_skipped(stage):
    party = await stage.party(1)
    for update in (
        {"message": {"message_id": 1}},
        {"message": "text"},
        {"callback_query": {"id": "1"}},
        {"callback_query": {"id": "1", "message": 5}},
        {"my_chat_member": {"chat": {"id": 1, "type": "group"}}},
        {"from_the_future": {}},
    ):
        stage.telegram.push_raw(update)
    assert await party.say(party.admin, "/help")


async def test_commands_that_waited_for_an_hour_are_let_go(stage):
    party, idle = await stage.party(3), await stage.party(1)
    await party.auction()
    await stage.stop()

    stage.telegram.say(party.mover, party.chat, "/bid 50", age=3600)
    stage.telegram.say(party.admin, party.chat, "/stop", age=3600)
    stage.telegram.say(idle.admin, idle.chat, "/society", age=3600)
    await stage.start()
    await stage.settle()

    assert party.table.moves == 0
    assert idle.table is None
