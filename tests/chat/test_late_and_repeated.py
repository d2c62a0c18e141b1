"""A typed move that was meant for the last auction, and a request that comes twice."""

import pytest

from tests.support.stage import explains
from tgbot.games.society.model import Pass
from tgbot.reception.limits import Limits
from tgbot.store.budgets import Rates
from tgbot.tables.faults import TableFault
from tgbot.tables.places import ChatPlace


async def type_as_the_lot_opens(party, person, text, seconds_later=0):
    for _ in party.people:
        await party.move(party.mover, Pass())
    opened = party.record.board.shown.first_date
    said = party.telegram.say(person, party.chat, text)
    said.update["message"]["date"] = opened + seconds_later
    await party.stage.settle()


@pytest.mark.parametrize(
    ("for_people", "seat", "text"),
    [(False, 1, "/pass"), (True, 1, "/limit 9"), (True, 0, "/pass"), (True, 0, "/bid 3")],
)
@pytest.mark.parametrize("seconds_later", [0, 1])
async def test_what_is_typed_in_the_second_that_a_lot_opens_is_not_for_it(
    stage, for_people, seat, text, seconds_later, monkeypatch
):
    party = await stage.party(3)
    await party.auction()
    monkeypatch.setattr(stage.service.reception.gate.limits, "serves_people", lambda _: for_people)
    await type_as_the_lot_opens(party, party.people[seat], text, seconds_later)

    assert bool(party.state.calls or party.state.orders) is bool(seconds_later)
    refused = explains(party.hand(party.people[seat]), TableFault.OLD_PAGE)
    assert refused is not bool(seconds_later)


@pytest.mark.parametrize("command", ["/invite society", "/practice"])
async def test_an_update_that_comes_again_after_a_crash_opens_no_second_table(stage, command):
    alone = await stage.solo()
    said = stage.telegram.say(alone.admin, alone.chat, command)
    await stage.settle()
    # As for a worker that began on the repeat before the first had stored anything.
    stage.redis.delete(*stage.redis.keys("*:seen:*"), f"{stage.prefix}seated:{alone.admin.id}")
    stage.telegram.updates.push_unfiltered({"message": said.update["message"]})
    await stage.settle()
    assert stage.redis.scard(stage.prefix + "live") == 1


@pytest.mark.parametrize("chat", [-1, 1])
def test_people_are_served_at_telegrams_rates_and_scripts_far_above_them(chat):
    usual, lifted = (Limits(Rates(20 * times, 60 * times, 30), float) for times in (1, 100))
    assert (usual.serves_people(ChatPlace(chat)), lifted.serves_people(ChatPlace(chat))) == (
        True,
        False,
    )
