"""Trying one thing at a competition as someone of each standing."""

from pathlib import Path

from tgbot.reception.callers import Caller, FromGroup, FromPrivate
from tgbot.reception.outcomes import Refused
from tgbot.tables.places import ChatPlace


def read_table(name):
    """Its header, and then its rows."""
    lines = (Path(__file__).parent / name).read_text().splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


async def check_each(party, people, origin, expected, attempt):
    stage, controls = party.stage, party.stage.service.courier.store.controls

    async def outcome_for(standing):
        person = people[standing]
        if standing in ("kicked", "gone"):
            stage.telegram.kick(person, party.chat, party.admin)
            await stage.settle()
        if shut_out := {"blocked": person.id, "barred": party.chat.id}.get(standing):
            await controls.block(shut_out, True)
            await controls.beat("test")
        place = ChatPlace(party.chat.id if origin == "group" else person.id)
        caller = Caller(user=person.id, origin=(FromPrivate if place.private else FromGroup)(place))
        answer = await attempt(caller)
        return answer.reason.name.lower() if isinstance(answer, Refused) else "yes"

    # The last two change things for everyone.
    in_order = sorted(expected, key=lambda each: (each == "barred", each == "gone"))
    tried = [each for each in in_order if expected[each] != "-"]
    assert {each: await outcome_for(each) for each in tried} == {e: expected[e] for e in tried}
