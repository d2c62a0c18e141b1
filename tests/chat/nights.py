"""A game night on the stage."""

import msgspec

from tests.support.finishing import finish_table, stored_record
from tests.support.players import link_in, newest_with
from tests.support.stage import NAMES, readable
from tgbot.reception import intents
from tgbot.tables.competitions.model import Competition
from tgbot.tables.competitions.nights.model import INTERVAL

GUESTS = (*NAMES, *(f"Guest {number}" for number in range(10, 70)))


class Club:
    """The first of its people is the organiser."""

    def __init__(self, stage, party):
        self.stage, self.party, self.people = stage, party, party.people
        self.organiser = party.people[0]
        self.id = self.link = None

    @classmethod
    async def open(cls, stage, size, argument="digits", joined=None, rounds=0, **options):
        self = cls(stage, await stage.party(size, names=GUESTS, started=False, **options))
        await self.call(argument)
        if rounds:
            await self.press(self.organiser, intents.SetNight(self.id, "rounds", "", rounds), True)
        for person in self.people[:joined]:
            await self.join(person)
        return self

    async def call(self, argument=""):
        await self.party.say(self.organiser, f"/night {argument}")
        self.follow_the_sign_up()

    def follow_the_sign_up(self):
        self.link = link_in(self.sign_up)
        self.id = self.link[1:9]

    @property
    def sign_up(self):
        return newest_with(self.party.chat, intents.ShowNight, self.party.topic, in_place=False)

    @property
    def poster(self):
        return newest_with(self.party.chat, intents.NightProgress, self.party.topic)

    @property
    def stored(self):
        record = self.stage.redis.hget(f"{self.stage.prefix}contest:{self.id}", "record")
        return msgspec.json.decode(record, type=Competition)

    @property
    def night(self):
        return self.stored.night

    def table_of(self, person):
        heat = self.night.heat_of(person.id)
        return heat and stored_record(self.stage.redis, self.stage.prefix, heat.table).table

    def told(self, words):
        """The group's messages that hold these words."""
        return [each for each in self.party.chat.messages if words in readable(each.text)]

    async def join(self, person):
        return await self.party.whisper(person, f"/start {self.link}")

    async def press(self, person, intent, on_a_panel=False):
        if on_a_panel:
            await self.party.press(person, intents.ShowNight, self.sign_up)
        return await self.party.tap(person, self.party.last, intents.button_data(intent))

    async def begin(self):
        answer = await self.press(self.organiser, intents.BeginNight(self.id))
        await self.settle()
        return answer

    async def settle(self):
        await self.stage.until(lambda: self.stored.settled)
        await self.stage.skip(0)

    async def finish(self, heat):
        stage = self.stage
        await finish_table(stage.telegram, stage.redis, stage.prefix, heat.table)
        await stage.until(lambda: heat.table not in self._in_play())

    def _in_play(self):
        return [each.table for each in self.night.rounds[-1].heats if not each.result]

    async def play_round(self):
        """And wait for the next to open."""
        for heat in self.night.rounds[-1].heats:
            await self.finish(heat)
        await self.next_round()

    async def next_round(self):
        await self.settle()
        await self.stage.skip(INTERVAL)
        await self.settle()

    async def play_out(self):
        while not self.stored.closing:
            await self.play_round()
        return self.told("wins the game night")
