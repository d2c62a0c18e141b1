"""`contest_crossings.txt` says what is expected, and each of its rows is tried on the bot."""

import pytest

from tests.chat.test_contests import contest_in, pupil_of
from tests.reception.standings import check_each, read_table
from tests.support.players import link_in
from tests.support.stage import Party, readable
from tgbot.reception import intents
from tgbot.screens.invitations import read_payload
from tgbot.tables.competitions import commands as c

HEADER, *ROWS = read_table("contest_crossings.txt")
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
    contests = stage.service.reception.contests

    def attempt(caller):
        if action == "link":
            return contests.enter(caller, contest, code)
        return contests.foresee(caller, contest, WISHES[action])

    await check_each(party, people, origin, expected, attempt)
