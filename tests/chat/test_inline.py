"""Games on a message that someone has posted through the bot, in a chat that it is not in."""

import pytest

from tests.support.finishing import stored_record
from tests.support.players import buttons_for, intent_of, move_buttons, mover_on
from tests.support.stage import NAMES, Party, explains, says
from tgbot.playground.telegram import ApiError
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.store.line import Urgency
from tgbot.tables.faults import TableFault
from tgbot.tables.ids import foreign_chat


@pytest.fixture
async def party(stage):
    await stage.start()
    await stage.until(lambda: stage.telegram.inline_mode)
    people = [stage.telegram.add_person(name) for name in NAMES[:3]]
    return Party(stage, stage.telegram.add_group("No bot here", people), people, people[0])


async def post(party, game="digits"):
    query = party.telegram.inline.ask(party.people[0], party.chat, game)
    return party.telegram.inline.choose(query, (await query.answered())[0])


async def begin(party, game="digits"):
    message = await post(party, game)
    ((join,),) = message.buttons
    for person in party.people:
        assert says(await party.tap(person, message, join), notices.JOINED)
    await party.press(party.people[0], intents.Begin)
    return message


def table_on(message):
    return intent_of(buttons_for(message, intents.AtTable)[0]).table


async def test_each_game_is_offered_in_the_askers_language(party):
    asker = party.telegram.add_person("Аня", language_code="ru")
    articles = await party.telegram.inline.ask(asker, party.chat).answered()
    assert [article.id for article in articles] == ["society", "digits"]
    assert "Высшее общество" in articles[0].title


@pytest.mark.parametrize("game", ["society", "digits"])
async def test_a_whole_game_and_its_rematch_on_the_one_message(stage, party, game):
    message = await begin(party, game)
    assert (await party.press(party.people[1], intents.Glance)).alert
    assert await party.play() is message
    assert party.chat.messages == [message]

    await party.press(party.people[1], intents.Rematch)
    assert buttons_for(message, intents.Begin)
    record, *_ = await party.whisper(party.people[0], "/me")
    assert "in 1 game" in record.text


async def test_two_people_play_in_their_own_chat(stage, party):
    party.people.pop()
    party.chat = stage.telegram.add_dialog(*party.people)
    assert await begin(party) is await party.play()


async def test_one_result_posted_twice_is_two_tables(party):
    query = party.telegram.inline.ask(party.people[0], party.chat)
    article = (await query.answered())[0]
    messages = [party.telegram.inline.choose(query, article) for _ in range(2)]
    for message in messages:
        await party.press(party.people[0], intents.OpenHere, message)
    assert len({table_on(message) for message in messages}) == 2


async def test_a_press_from_another_chat_takes_no_seat(stage, party):
    lobby = await post(party)
    await party.press(party.people[0], intents.OpenHere)
    stranger = stage.telegram.add_person("Stranger")
    other = Party(stage, stage.telegram.add_group("Other", [stranger]), [stranger], stranger)
    answer = await other.tap(stranger, await post(other), buttons_for(lobby, intents.Join)[0])
    assert explains(answer, TableFault.NOT_SEATED)


async def test_stop_asks_in_a_pop_up_and_the_vote_stands_on_the_message(party):
    message = await begin(party)
    first, second, _ = party.people
    await party.press(first, intents.ShowOptions)
    assert says(await party.press(first, intents.Stop), notices.PRESS_AGAIN)
    assert not says(message, "Someone asks to stop the game.")
    await party.press(first, intents.Stop)
    assert says(message, "Someone asks to stop the game.")
    for _ in range(2):
        await party.press(second, intents.Stop)
    assert says(message, "This game was stopped.")
    assert buttons_for(message, intents.OpenHere)


async def test_a_player_carries_on_in_private(party):
    message = await begin(party, "society")
    mover = mover_on(party.telegram, message)
    other = next(person for person in party.people if person is not mover)
    keys = message.buttons[:-1]
    await party.press(other, intents.ShowOptions)
    assert message.buttons[-1 - len(keys) : -1] == keys, "the menu leaves the mover's buttons alone"
    answer = await party.press(mover, intents.SendHand)
    await party.whisper(mover, "/start " + answer.opens.partition("=")[2])

    hand = party.hand(mover)
    assert "Lot 1 of 16" in hand.text
    await party.tap(mover, hand, move_buttons(hand, "b")[0])
    assert mover_on(party.telegram, message) is not mover


async def test_when_the_message_is_deleted_the_game_goes_on_in_private(stage, party):
    for person in party.people:
        await party.whisper(person, "/start")
    message = await begin(party, "society")
    mover = mover_on(party.telegram, message)
    stage.telegram.delete(message)
    await party.whisper(mover, "3")
    await stage.until(lambda: all("Highest bid" in party.hand(each).text for each in party.people))


async def test_in_a_group_that_has_the_bot_the_two_share_an_allowance(stage):
    party = await stage.party(2)
    await party.lobby("digits")
    press = stage.telegram.press(
        party.people[0], party.board, buttons_for(party.board, intents.Begin)[0]
    )
    await press.answered()
    await stage.settle()
    await stage.start({"group_rate": 20})
    budgets = stage.service.courier.store.budgets
    inline = foreign_chat(press.update["callback_query"]["chat_instance"])
    while (await budgets.spend(party.chat.id, "board", Urgency.NEEDED)).granted:
        pass
    assert not (await budgets.spend(inline, "inline", Urgency.NEEDED)).granted


async def test_an_older_server_that_cannot_switch_inline_mode_on_is_no_failure(stage):
    unknown = ApiError(404, "Not Found: method not found")
    stage.telegram.inject("error", method="setMySettings", error=unknown, times=None)
    party = await stage.party(1)
    assert await party.say(party.admin, "/help")
    assert not stage.telegram.inline_mode
    assert stage.telegram.faults.struck["error"] == 1


@pytest.mark.parametrize("fault", ["429", "5xx", "garbage"])
async def test_inline_mode_is_switched_on_despite_a_passing_failure(stage, fault):
    stage.telegram.inject(fault, method="setMySettings")
    await stage.start()
    await stage.until(lambda: stage.telegram.inline_mode)
    assert stage.telegram.faults.struck[fault] == 1


async def test_a_rematch_button_of_format_2_opens_one_table_with_its_settings(stage, party):
    message = await post(party)
    for person in party.people[:2]:
        await party.tap(person, message, '"r","digits",120.0,1,"E",0')
    table = stored_record(stage.redis, stage.prefix, table_on(message)).table
    assert (len(table.seats), table.options.turn_seconds, len(table.options.rules)) == (3, 120, 1)
