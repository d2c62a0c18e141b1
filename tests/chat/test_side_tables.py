"""Nobody in a group is told that the seats are full."""

import asyncio

from tests.chat.nights import GUESTS
from tests.reception.tables import live_tables, record_of
from tests.support.finishing import finish_table
from tests.support.players import buttons_for, newest_with
from tests.support.stage import readable, says
from tgbot.reception import intents
from tgbot.screens import notices


def companies(stage):
    return sorted(len(record_of(stage, each).table.seats) for each in live_tables(stage))


async def side_table_of_two(stage, **options):
    """Beside a game of the first two. Gives the party, the other two, and the table's id."""
    party = await stage.party(4, **options)
    latecomers, party.people = party.people[2:], party.people[:2]
    await party.begin("digits")
    (offer,) = await party.say(latecomers[0], "/digits")
    for person in latecomers:
        assert says(
            await party.press(person, intents.AnotherTable, offer), notices.SEATED_IN_PRIVATE
        )
    return party, latecomers, *live_tables(stage) - {party.table_id}


async def test_eighteen_press_join_and_all_get_a_seat(stage):
    party = await stage.party(18, names=GUESTS)
    await party.say(party.people[0], "/society")
    lobby = party.board
    (join,) = buttons_for(lobby, intents.Join)
    answers = [await party.tap(person, lobby, join) for person in party.people[1:]]
    assert all(says(each, notices.ANOTHER_TABLE_BELOW) for each in answers[6:])
    assert sum(says(each, notices.ANOTHER_TABLE) for each in party.chat.messages) == 1

    offer = newest_with(party.chat, intents.AnotherTable)
    await asyncio.gather(
        *(party.press(e, intents.AnotherTable, offer) for e in party.people[7:] * 2)
    )
    assert companies(stage) == [4, 7, 7]


async def test_the_group_sees_who_waits_hears_the_result_and_counts_it(stage):
    party, (first, second), side = await side_table_of_two(stage)
    notice = newest_with(party.chat, intents.Join, table=side)
    assert all(each.name in notice.text for each in (first, second))
    await party.press(second, intents.Begin, party.hand(second))
    assert "Playing in private chats" in notice.text
    since = len(stage.telegram.calls)
    await finish_table(stage.telegram, stage.redis, stage.prefix, side)
    await stage.until(lambda: record_of(stage, side) is None)

    assert len(stage.writes_to(party.chat, since)) <= 3
    assert first.name in readable((await party.say(first, "/top"))[0].text)
    await party.press(first, intents.Rematch, table=side)
    assert (companies(stage), party.table.ending) == ([1, 2], None)


async def test_a_command_in_the_group_means_the_table_at_which_one_sits(stage):
    party, (first, second), side = await side_table_of_two(stage)
    await party.say(first, "/begin")
    assert record_of(stage, side).table.state
    await party.say(second, "/leave")
    assert record_of(stage, side).table.seat_of(second.id) is None
    assert all(seat.playing for seat in party.table.seats)


async def test_it_follows_its_group_to_a_supergroup_and_its_language(stage):
    party, (first, _), side = await side_table_of_two(stage)
    party.chat = stage.telegram.migrate(party.chat)
    await party.say(party.admin, "/lang ru")
    await party.press(first, intents.Begin, party.hand(first))
    await finish_table(stage.telegram, stage.redis, stage.prefix, side)
    result = await stage.until(lambda: newest_with(party.chat, intents.Rematch, table=side))
    assert says(result.buttons[0][0], "Rematch", "ru")


async def test_someone_who_has_never_opened_the_private_chat_is_led_there(stage):
    party = await stage.party(3, started=False)
    late, party.people = party.people[2], party.people[:2]
    await party.begin("digits")
    await party.say(late, "/join")
    answer = await party.press(late, intents.AnotherTable)
    await party.whisper(late, "/start " + answer.url.partition("start=")[2])
    assert buttons_for(party.hand(late), intents.AddComputer)
