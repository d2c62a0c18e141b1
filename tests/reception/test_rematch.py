"""A finished table has one successor, and everyone who asks lands at it."""

import asyncio

import pytest

from tests.reception.tables import Seated, live_tables, record_of, tables_on
from tests.support.pages import keys_of
from tests.support.players import buttons_for, newest_with
from tests.support.stage import readable
from tgbot.reception import intents


@pytest.fixture
async def party(stage, live):
    return await stage.party(2)


async def finished(stage, party, home):
    at = await Seated.open(stage, party, home, begun=True)
    await at.finish()
    return at


async def ask_on_page(live, at, person):
    page = await live.open(person, at.key())
    return await page.press(keys_of(page.frame, intents.Rematch)[0])


def people_at(stage, table_id):
    return {seat.user for seat in record_of(stage, table_id).table.seats if seat.user}


@pytest.mark.parametrize("first", ["chat", "page"])
@pytest.mark.parametrize("home", ["group", "inline", "link", "solo"])
async def test_the_chat_and_a_reloaded_page_lead_to_one_table(stage, live, party, home, first):
    at = await finished(stage, party, home)
    was_at = type((await stage.service.courier.tables.ended(at.id)).home)

    if first == "chat":
        await at.press(at.opener, intents.Rematch(at.id))
    answer = await ask_on_page(live, at, at.people[-1])
    await stage.settle()
    await at.press(at.opener, intents.Rematch(at.id))

    (successor,) = live_tables(stage)
    assert answer["go_to"][:8] == successor
    assert people_at(stage, successor) == {person.id for person in at.people}
    assert type(record_of(stage, successor).table.home) is was_at


async def test_an_inline_rematch_can_be_joined_from_the_result_in_private(stage, party):
    at = await finished(stage, party, "inline")
    for person in at.people:
        await party.press(person, intents.Rematch, party.hand(person))
    assert len(people_at(stage, *live_tables(stage))) == 2
    assert buttons_for(at.inline, intents.Begin)


async def test_two_who_ask_at_once_open_one_table(stage, live, party):
    at = await finished(stage, party, "link")
    pages = [await live.open(person, at.key()) for person in at.people]
    data = intents.button_data(intents.Rematch(at.id))
    await asyncio.gather(*(page.press(data) for page in pages))
    (successor,) = live_tables(stage)
    assert len(people_at(stage, successor)) == 2


async def test_an_old_button_leads_to_the_rematch_in_play_and_then_to_the_next(stage, party):
    at = await finished(stage, party, "link")
    first = intents.Rematch(at.id)
    for _ in range(2):
        for person in at.people:
            await at.press(person, first)
        (at.id,) = live_tables(stage)
        await at.press(at.opener, intents.Begin(at.id))

        assert not (await at.press(at.opener, first)).text
        assert (live_tables(stage), tables_on(party.hand(at.opener))) == ({at.id}, [at.id])
        await at.finish()


async def test_a_rematch_that_was_closed_can_be_asked_for_again(stage, party):
    at = await finished(stage, party, "link")
    await at.press(at.opener, intents.Rematch(at.id))
    await at.say(at.opener, "/stop")
    await at.press(at.people[1], intents.Rematch(at.id))
    assert people_at(stage, *live_tables(stage)) == {at.people[1].id}


async def test_whoever_has_sat_out_a_rematch_can_come_to_the_next(stage):
    party = await stage.party(3)
    at = await finished(stage, party, "link")
    first = intents.Rematch(at.id)
    for person in party.people[:2]:
        await at.press(person, first)
    (at.id,) = live_tables(stage)
    await at.press(at.opener, intents.Begin(at.id))
    await at.finish()
    for person in (at.opener, party.people[2]):
        await at.press(person, first)
    assert people_at(stage, *live_tables(stage)) == {at.opener.id, party.people[2].id}


async def test_the_players_keep_an_inline_result(stage, party):
    at = await finished(stage, party, "inline")
    result = readable(at.inline.text).partition("Round")[0].splitlines()

    await party.press(at.opener, intents.Rematch, at.inline)

    assert buttons_for(at.inline, intents.Begin)
    for shown in (at.inline, *map(party.hand, at.people)):
        assert set(filter(None, result)) <= set(readable(shown.text).splitlines())
    assert any(line.startswith("🏆") for line in result)


@pytest.mark.parametrize("how", ["kicked", "blocked"])
async def test_a_page_opens_no_lobby_in_a_group_that_one_is_shut_out_of(stage, live, party, how):
    at = await finished(stage, party, "group")
    if how == "kicked":
        stage.telegram.kick(at.opener, party.chat, party.admin)
    else:
        await stage.service.courier.store.controls.block(party.chat.id, True)
        await stage.until(lambda: stage.service.reception.gate.is_blocked(party.chat.id))
    assert (await ask_on_page(live, at, at.opener))["refused"]
    assert not live_tables(stage)


async def test_a_page_follows_its_group_to_a_supergroup(stage, live, party):
    at = await finished(stage, party, "group")
    supergroup = stage.telegram.migrate(party.chat)
    await stage.settle()
    await ask_on_page(live, at, at.opener)
    assert await stage.until(lambda: newest_with(supergroup, intents.Begin))


async def test_a_button_outlives_its_games_log(stage, party):
    at = await finished(stage, party, "group")
    stage.redis.delete(f"{stage.prefix}log:{at.id}")
    await party.press(at.opener, intents.Rematch)
    assert party.table.game == "digits"


async def test_a_result_keeps_each_players_place_and_the_tables_size(stage, party):
    at = await finished(stage, party, "link")
    history = stage.service.courier.store.standings.history
    finishes = [(await history(person.id))[0] for person in at.people]
    assert sorted((each.place, each.won, each.seats) for each in finishes) == [
        (0, True, 2),
        (1, False, 2),
    ]
