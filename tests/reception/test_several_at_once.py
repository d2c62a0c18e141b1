"""A few people at many tables do anything, and no input changes a table that it did not address."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from tests.reception.tables import Seated, record_of
from tests.support.players import buttons_for, intent_of
from tests.support.stage import says
from tgbot.reception import intents
from tgbot.reception.limits import TAP_GUARD
from tgbot.screens import notices
from tgbot.tables.homes import is_side_table, lesson_of
from tgbot.tables.votes import standing_votes

STEPS = 250
MUST_BE_SEEN = {"press", "whisper", "say_in_group", "double taps", "at several"}
MOVES = ("12", "3", "5278", "pass", "/bid 4", "/pass")
COMMANDS = ("/stop", "/leave", "/begin", "/computer", "/join", "/board", "/rules", "hm")
OPENINGS = ("/practice", "/daily", "/invite society", "/digits", "/society")
# Erasing reaches every table of a person, and a language every table of a chat.
REACH_MANY = intents.Erase | intents.SetLanguage
# These would let a turn run out.
SET_A_CLOCK = intents.TableClock | intents.SetTurn


def without_old_votes(table, now):
    stop, pause = (
        standing_votes(table, each, now) for each in (table.stop_votes, table.break_votes)
    )
    return replace(table, stop_votes=tuple(stop.items()), break_votes=tuple(pause.items()))


def own_daily(tables, person):
    """Asking for the daily puzzle again goes on with it."""
    return {
        each
        for each, was in tables.items()
        if (lesson := lesson_of(was.table.home)) and lesson.plan.kind == "daily"
        if was.table.seat_held_by(person.id) is not None
    }


class Evening:
    def __init__(self, stage, party, chance):
        self.stage, self.party, self.chance = stage, party, chance
        self.seen = Counter()

    def tables(self):
        ids = (key.rpartition(":")[2] for key in self.stage.redis.keys("*:table:*"))
        return {each: record for each in ids if (record := record_of(self.stage, each))}

    async def step(self):
        chance, before = self.chance, self.tables()
        person = chance.choice(self.party.people)
        act = chance.choice([self.press, self.press, self.whisper, self.whisper, self.say_in_group])
        addressed, what = await act(person, before)
        after = self.tables()
        changed = {each for each, was in before.items() if self.has_changed(was, after.get(each))}
        assert changed <= addressed, (person.name, what)
        self.seen[act.__name__] += len(changed)
        self.stage.skipped += chance.choice([0, 0, 0.6, 0.6, 3])

    def has_changed(self, before, after):
        """Otherwise than by a vote that lapses with time."""
        now = self.stage.now()
        if after is None:
            # It has ended: by this input, or earlier.
            return not before.table.ending
        return without_old_votes(before.table, now) != without_old_votes(after.table, now)

    def messages_for(self, person, chat):
        return [each for each in chat.messages[-8:] if each.from_bot or each.inline_id]

    async def press(self, person, tables):
        chat = self.chance.choice([self.party.chat, self.party.private(person)])
        keys = [
            (message, button)
            for message in self.messages_for(person, chat)
            for row in message.buttons
            for button in row
            if button.data and not isinstance(intent_of(button), REACH_MANY | SET_A_CLOCK)
        ]
        if not keys:
            return set(), None
        # The questions' few buttons would otherwise drown among the boards'.
        asked = [each for each in keys if buttons_for(each[0], intents.Confirmation)]
        message, button = self.chance.choice(self.chance.choice([keys, asked or keys]))
        answer = await self.party.tap(person, message, button)
        self.seen["double taps"] += says(answer, notices.SECOND_TAP)
        intent = intent_of(button)
        if isinstance(intent, intents.Rematch | intents.OpenHere | intents.AnotherTable):
            return {each for each, was in tables.items() if was.table.state is None}, intent
        if isinstance(intent, intents.Show) and intent.menu == "daily":
            return own_daily(tables, person), intent
        return {getattr(intent, "table", None)}, intent

    async def whisper(self, person, tables):
        chat = self.party.private(person)
        text = self.chance.choice(self.chance.choice([MOVES, MOVES, COMMANDS, COMMANDS, OPENINGS]))
        replied = self.chance.choice([None, *self.messages_for(person, chat)[-2:]])
        seated = {
            each: was
            for each, was in tables.items()
            if not was.table.ending and was.table.seat_of(person.id) is not None
        }
        self.seen["at several"] += len(seated) > 1
        await self.party.whisper(person, text, reply_to=replied)
        if text in OPENINGS:
            return own_daily(tables, person) if text == "/daily" else set(), text
        if replied:
            named = {
                getattr(intent_of(key), "table", None) for row in replied.buttons for key in row
            }
            shown = {
                e
                for e, was in seated.items()
                if was.venue_of(person.id).shown.message == replied.id
            }
            named -= {None}
            return shown or (named if len(named) == 1 else set()), (text, replied)
        could_take = {e for e, was in seated.items() if text in COMMANDS or was.table.state}
        if text.startswith(("/bid", "/pass", "pass")):
            could_take = {each for each in could_take if seated[each].table.game == "society"}
        return could_take if len(could_take) == 1 else set(), text

    async def say_in_group(self, person, tables):
        text, here = self.chance.choice((*MOVES, *COMMANDS, "/society")), self.party.table_id
        await self.party.say(person, text)
        seated = {e for e, was in tables.items() if was.table.seat_of(person.id) is not None}
        further = {each for each in seated if is_side_table(tables[each].table.home)}
        # Whoever has no seat at the group's board means their further table.
        return {here} if here in seated else {here, *further}, text


@pytest.mark.parametrize("seed", [1, 2])
async def test_no_input_changes_a_table_that_it_did_not_address(stage, seed):
    # Nothing but an input may change a table.
    await stage.start(computer_pause=10**5, default_turn=10**4, slow_turn=10**5)
    party = await stage.party(3)
    for home, game in (("link", "society"), ("inline", "digits"), ("group", "society")):
        await Seated.open(stage, party, home, game, begun=True)
    stage.tap_guard = TAP_GUARD
    await stage.start()
    evening = Evening(stage, party, Random(seed))

    for _ in range(STEPS):
        await evening.step()
    # The machine's speed decides which taps are double, and so where the evening goes.
    for _ in range(4 * STEPS):
        if set(+evening.seen) != MUST_BE_SEEN:
            await evening.step()

    assert set(+evening.seen) == MUST_BE_SEEN
