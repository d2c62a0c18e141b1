"""The same promise for a game night under way, a side table, and a weekly sign-up."""

import pytest

from tests.chat.nights import GUESTS, Club
from tests.store import recordings
from tests.store.recordings import RELEASED
from tests.support.finishing import finish_table
from tests.support.stage import Party
from tgbot.reception import intents
from tgbot.store.formats import FORMAT
from tgbot.tables.rearranging import Restart


def cast(stage):
    """The stand-in numbers people and chats in order, so these have the recorded ids."""
    people = [stage.telegram.add_person(name) for name in GUESTS[:6]]
    for person in people:
        stage.telegram.private_chat(person).bot_status = "member"
    chat = stage.telegram.add_group("Club", people, people[:1], "supergroup", with_bot=True)
    return Club(stage, Party(stage, chat, people, people[0]))


async def test_this_format_has_been_recorded(stage):
    path = RELEASED / f"night-{FORMAT}.json"
    if recordings.is_wanted(path):
        club = cast(stage)
        await stage.start()
        await club.call("digits every thursday 20:00 Tehran")
        for person in club.people:
            await club.join(person)
        await club.press(club.organiser, intents.BeginNight(club.id, is_sure=True))
        await club.settle()
        await club.play_round()
        await club.finish(club.night.playing.heats[0])
        await club.press(club.organiser, intents.AnotherTable("society"))
        await stage.stop()
        recordings.record(stage, path, night=club.id)
    assert path.exists()


@pytest.mark.parametrize("path", sorted(RELEASED.glob("night-*")), ids=lambda path: path.stem)
async def test_a_night_plays_on_to_its_podium_and_comes_round_again(stage, path):
    club = cast(stage)
    club.id = recordings.put_back(stage, path)["night"]
    live, earlier = stage.redis.smembers(stage.prefix + "live"), club.night.rounds[0]
    (side,) = live - {heat.table for heat in club.night.playing.heats}
    await stage.start()
    # The recorded messages are gone, so each table is shown anew.
    await stage.service.courier.tables.rearrange(live, Restart())

    await finish_table(stage.telegram, stage.redis, stage.prefix, side)
    assert len(await club.play_out()) == 1
    assert (len(club.night.rounds), club.night.rounds[0]) == (4, earlier)
    await stage.skip(30)
    assert "20:00 (Tehran), and then every week" in club.sign_up.text
