"""`night_crossings.txt` says what is expected, and each of its rows is tried on the bot."""

import pytest

from tests.chat.nights import Club
from tests.reception.standings import check_each, read_table
from tgbot.tables.competitions import commands as c

HEADER, *ROWS = read_table("night_crossings.txt")
WISHES = {
    "back": c.SignUp(),
    "leave": c.Withdraw(),
    "look": c.Look(),
    "set": c.Arrange(rounds=2),
    "begin": c.Begin(),
    "end": c.End(),
    "undo": c.UndoEnd(),
}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: " ".join(row[:2]))
async def test_each_standing_meets_the_outcome_that_the_table_gives(stage, row):
    (action, origin), expected = row[:2], dict(zip(HEADER[2:], row[2:], strict=True))
    club = await Club.open(stage, 7, joined=0)
    standings = ("organiser", "onlooker", "entrant", "kicked", "blocked", "barred", "spare")
    people = dict(zip(standings, club.people, strict=True))
    people |= {"gone": club.organiser, "admin": club.party.admin}
    people["stranger"] = stage.telegram.add_person("Stranger")
    for person in club.people[2:]:
        await club.join(person)
    if action == "undo":
        await club.party.say(club.organiser, "/stop")
        await club.settle()
    nights = stage.service.reception.nights

    def attempt(caller):
        if action == "link":
            return nights.sign_up(caller, club.id, club.link[9:])
        wish = c.StrikeOff(people["spare"].id) if action == "strike" else WISHES[action]
        return nights.foresee(caller, club.id, wish)

    await check_each(club.party, people, origin, expected, attempt)
