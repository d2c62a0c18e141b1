"""A game night on the live page, which covers the chat that would tell what comes next."""

from tests.chat.nights import Club
from tests.support.pages import keys_of, page_key
from tests.support.stage import readable
from tgbot.reception import intents
from tgbot.screens import notices
from tgbot.tables.competitions.nights import rounds, scoring

WAITS = "If another table opens for you"


def text_of(page):
    return readable("\n".join(page.frame["felt"]["lines"]))


async def press_on(page, kind):
    keys = await page.until(lambda: keys_of(page.frame, kind))
    return await page.press(keys[0])


async def test_the_page_leads_from_table_to_table_and_ends_with_the_podium(stage, live):
    club = await Club.open(stage, 4, rounds=2)
    await club.begin()
    guest = club.people[1]
    page = await live.open(guest, club.party.hand(guest))
    for title in ("Round 1, table 1", "Round 2, table 1"):
        assert title in readable(page.frame["title"])
        await page.close()
        key = page_key(club.party.hand(guest))
        await club.finish(club.night.playing.heats[0])
        page = await live.open(guest, key)
        assert WAITS in text_of(page)
        assert not keys_of(page.frame, intents.FollowNight)
        await club.next_round()
        key = (await press_on(page, intents.FollowNight))["go_to"]
        page = await live.open(guest, key)
        assert any(sitter["own"] for sitter in page.frame["sitters"])

    assert "The final" in page.frame["title"]
    assert page_key(club.party.hand(guest))
    watcher = await live.open(club.party.admin, key)
    assert not keys_of(watcher.frame, intents.AnotherTable)
    await club.play_out()
    champion = scoring.podium(club.stored)[0].name
    for each in (page, watcher):
        await each.until(lambda each=each: f"🥇 {champion}" in text_of(each))
    assert "wins the game night" in club.party.private(guest).messages[-1].text


async def test_whoever_leaves_on_the_page_is_warned_and_can_ask_back_in(stage, live):
    club = await Club.open(stage, 4)
    await club.begin()
    guest = club.people[1]
    page = await live.open(guest, club.party.hand(guest))
    assert "gets no points" in page.frame["caution"]
    await press_on(page, intents.Leave)
    await press_on(page, intents.JoinNight)
    await page.until(lambda: WAITS in text_of(page))
    await club.play_round()
    assert guest.id in rounds.present(club.stored)
    assert (await press_on(page, intents.FollowNight))["go_to"]


async def test_a_finished_tables_page_says_what_has_become_of_its_reader(stage, live):
    club = await Club.open(stage, 6, rounds=1)
    await club.begin()
    party = club.party
    quitter, nuisance = club.people[1:3]
    keys = {each: page_key(party.hand(each)) for each in (quitter, nuisance)}
    await party.tap(quitter, party.hand(quitter), intents.button_data(intents.LeaveNight(club.id)))
    for heat in club.night.playing.heats:
        await club.finish(heat)
    pages = {each: await live.open(each, key) for each, key in keys.items()}
    await pages[quitter].until(lambda: notices.OUT_OF_THE_NIGHT in text_of(pages[quitter]))
    assert "absent" not in text_of(pages[quitter])

    await party.say(party.admin, "/leave", reply_to=stage.telegram.say(nuisance, party.chat, "Boo"))
    await pages[nuisance].until(lambda: notices.YOU_ARE_STRUCK_OFF in text_of(pages[nuisance]))
    await club.next_round()
    watched = await press_on(pages[quitter], intents.FollowNight)
    assert watched["go_to"] == page_key(party.board)
    assert pages[quitter].frame["onward"] == pages[quitter].frame["felt"]["buttons"][:1]
    finalist = stage.telegram.people[club.night.playing.heats[0].players[0]]
    at_the_final = await live.open(finalist, watched["go_to"])
    assert "placed below" in at_the_final.frame["caution"]
    await press_on(at_the_final, intents.Leave)
    watching = await live.open(quitter, watched["go_to"])
    assert not keys_of(watching.frame, intents.FollowNight)

    await party.say(club.organiser, "/stop")
    await pages[quitter].until(lambda: notices.NIGHT_IS_STOPPED in text_of(pages[quitter]))


async def test_a_spectator_of_the_groups_game_is_offered_another_table(stage, live):
    party = await stage.party(3)
    await party.auction()
    page = await live.open(party.admin, party.board)
    assert page.frame["caution"] == ""
    assert (await press_on(page, intents.AnotherTable))["go_to"]
