"""`contest_crossings.txt` says what is expected, and each of its rows is tried on the bot."""

from pathlib import Path

import pytest

from tests.chat.test_contests import contest_in, pupil_of
from tests.support.players import link_in
from tests.support.stage import Party, readable
from tgbot.reception import intents
from tgbot.reception.callers import Caller, FromGroup, FromPrivate
from tgbot.reception.outcomes import Refused
from tgbot.screens.invitations import read_payload
from tgbot.tables.competitions import commands as c
from tgbot.tables.places import ChatPlace

LINES = (Path(__file__).parent / "contest_crossings.txt").read_text().splitlines()
HEADER, *ROWS = (line.split() for line in LINES if line and not line.startswith("#"))
WISHES = {
    "enter": c.Enter("table"),
    "set": c.OpenToAll(True),
    "results": c.Look(at_results=True),
    "end": c.End(),
    "undo": c.UndoEnd(),
}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: " ".join(row[:3]))
async def test_each_standing_meets_the_outcome_that_the_table_gives(stage, row):
    (home, action, origin), expected = row[:3], dict(zip(HEADER[3:], row[3:], strict=True))
    party = await (stage.solo() if home == "private" else stage.party(2))
    opener, telegram = party.people[0], stage.telegram
    teacher = Party(stage, party.chat, [], opener)
    message = await contest_in(stage, teacher)
    contest, code = read_payload(link_in(message), "c")
    if home == "open":
        await party.press(opener, intents.OpenToAll)
    people = {"opener": opener, "gone": opener, "admin": party.admin, "onlooker": party.people[-1]}
    people["stranger"] = telegram.add_person("Stranger")
    for standing in ("pupil", "kicked", "blocked", "barred"):
        people[standing] = (await pupil_of(stage, message, standing)).admin
    if action == "undo":
        await party.say(opener, "/stop")
        await stage.until(lambda: "over" in readable(message.text))
        await stage.skip(1)
    contests, controls = stage.service.reception.contests, stage.service.courier.store.controls

    async def outcome_for(standing):
        person = people[standing]
        if standing in ("kicked", "gone"):
            telegram.kick(person, party.chat, party.admin)
            await stage.settle()
        if shut_out := {"blocked": person.id, "barred": party.chat.id}.get(standing):
            await controls.block(shut_out, True)
            await controls.beat("test")
        place = ChatPlace(party.chat.id if origin == "group" else person.id)
        caller = Caller(user=person.id, origin=(FromPrivate if place.private else FromGroup)(place))
        if action == "link":
            answer = await contests.enter(caller, contest, code)
        else:
            answer = await contests.foresee(caller, contest, WISHES[action])
        return answer.reason.name.lower() if isinstance(answer, Refused) else "yes"

    # The last two change things for everyone.
    in_order = sorted(expected, key=lambda each: (each == "barred", each == "gone"))
    tried = [each for each in in_order if expected[each] != "-"]
    assert {each: await outcome_for(each) for each in tried} == {e: expected[e] for e in tried}
