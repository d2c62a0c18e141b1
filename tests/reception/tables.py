"""A table of any home on the stage, and people who sit at several."""

from tests.chat.nights import Club
from tests.reception.crossings import OF_A_GROUP
from tests.support.finishing import finish_table, stored_record
from tests.support.players import buttons_for, intent_of, link_in, newest_with
from tests.support.stage import Party
from tgbot.reception import intents


def alone(stage, person):
    return Party(stage, stage.telegram.private_chat(person), [person], person)


def record_of(stage, table_id):
    return stored_record(stage.redis, stage.prefix, table_id)


def live_tables(stage):
    return stage.redis.smembers(stage.prefix + "live")


class Seated:
    """A lobby that the first of `party` has opened, and that the others have joined."""

    def __init__(self, stage, party, home):
        self.stage, self.party, self.home = stage, party, home
        self.people = party.people[:1] if home in ("solo", "lesson", "guided") else party.people
        self.opener = self.people[0]
        self.id = self.link = self.inline = None

    @classmethod
    async def open(cls, stage, party, home, game="digits", begun=False):
        self, before = cls(stage, party, home), live_tables(stage)
        await getattr(self, f"_open_{home}")(game)
        (self.id,) = live_tables(stage) - before
        if begun and home not in ("lesson", "guided", "heat", "final"):
            await self.press(self.opener, intents.Begin(self.id))
        return self

    async def _open_group(self, game):
        await self.party.lobby(game)

    async def _open_side(self, game):
        for person in self.people:
            another = intents.button_data(intents.AnotherTable(game))
            await self.party.tap(person, self.party.last, another)

    async def _open_heat(self, game):
        club = Club(self.stage, self.party)
        await club.call(game)
        await club.press(self.opener, intents.SetNight(club.id, "rounds", "", 1), on_a_panel=True)
        for person in self.people:
            await club.join(person)
        await club.begin()
        return club

    async def _open_final(self, game):
        await (await self._open_heat(game)).play_round()

    async def _open_inline(self, game):
        telegram = self.stage.telegram
        await self.stage.until(lambda: telegram.inline_mode)
        query = telegram.inline.ask(self.opener, self.party.chat, game)
        self.inline = telegram.inline.choose(query, (await query.answered())[0])
        ((join,),) = self.inline.buttons
        for person in self.people:
            await self.party.tap(person, self.inline, join)

    async def _open_link(self, game):
        (lobby,) = await self.party.whisper(self.opener, f"/invite {game}")
        self.link = link_in(lobby)
        for guest in self.people[1:]:
            await self.party.whisper(guest, f"/start {self.link}")

    async def _open_solo(self, game):
        await self.party.whisper(self.opener, f"/{game}")

    async def _open_lesson(self, _):
        await self.party.whisper(self.opener, "/practice")

    async def _open_guided(self, game):
        await self.party.whisper(self.opener, f"/learn {game}")

    @property
    def record(self):
        return record_of(self.stage, self.id)

    @property
    def table(self):
        return self.record and self.record.table

    def chat_of(self, person):
        """Where they type to it."""
        return self.party.chat if self.home in OF_A_GROUP else self.party.private(person)

    def message_for(self, person):
        """One of the bot's, where they see the table."""
        chat = self.chat_of(person)
        return self.inline or next(each for each in reversed(chat.messages) if each.from_bot)

    def shown_to(self, person):
        """Its own message in their private chat."""
        return self.party.private(person).find(self.record.venue_of(person.id).shown.message)

    async def press(self, person, intent, message=None):
        message = message or self.message_for(person)
        return await self.party.tap(person, message, intents.button_data(intent))

    async def say(self, person, text, **options):
        return await self.party.say(person, text, self.chat_of(person), **options)

    async def undo(self, person, presser=None):
        offer = newest_with(self.chat_of(person), intents.Undo)
        return await self.party.press(presser or person, intents.Undo, offer)

    async def finish(self):
        stage = self.stage
        await finish_table(stage.telegram, stage.redis, stage.prefix, self.id)
        await stage.until(lambda: self.record is None)
        await stage.settle()

    def key(self):
        return self.stage.service.courier.voice.page_key(self.id)


def tables_on(message):
    """Those that its buttons lead to, in order."""
    named = buttons_for(message, intents.AtTable | intents.Confirmation)
    return list(dict.fromkeys(intent_of(button).table for button in named))
