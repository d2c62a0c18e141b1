"""Brings a phone to every screen of the live table, and names each as it stands."""

import contextlib
import tempfile
from pathlib import Path

import aiohttp
from msgspec.structs import replace

from tests.live.driving import OVER, key
from tests.support.pages import Live, is_own_turn, page_key, whole_moves
from tests.support.redis_server import RedisServer
from tests.support.stage import Stage
from tgbot.games.digits.model import LIMITS, Tally
from tgbot.games.society.model import Sale
from tgbot.playground.telegram import StandIn
from tgbot.reception import intents
from tgbot.tables.model import Options

# Long, and some of them alike.
NAMES = {
    "fa": (
        "محمدرضا حسینی",
        "محمدرضا حسینی",
        "امیرحسین شمس",
        "سارا",
        "سید مصطفی طباطبایی",
        "نازنین",
    ),
    "ru": ("Александра Щукина", "Александра Щукина", "Максимилиан", "Оля", "Вячеслав Ш.", "Женя"),
    "en": ("Wilhelmina Wood", "Wilhelmina Wood", "Maximilian M.", "Sam", "Mohammed Ali", "Jo"),
}
HAND = (15, 13, 12, 9, 7, 6, 4, 3, 2, 1, 0)
DIGITS = (
    (10, 8, 7, 6),
    (5, 2, 3, 9),
    (4, 7, 10, 2),
    (6, 3, 5, 8),
    (7, 9, 2, 10),
    (8, 4, 6, 3),
    (9, 5, 7, 4),
    (6, 10, 8, 5),
)


@contextlib.asynccontextmanager
async def live_stage(**standin_options):
    """The fixtures `stage` and `live`, for a tool."""
    with tempfile.TemporaryDirectory() as folder, RedisServer(Path(folder) / "redis") as redis:
        async with StandIn(**standin_options) as telegram, aiohttp.ClientSession() as session:
            stage = Stage(telegram, redis)
            live = Live(stage, session)
            await stage.start(live.settings)
            try:
                yield stage, live
            finally:
                await stage.stop()


async def take_turn(page, moves, choice):
    await page.until(
        lambda: is_own_turn(page.frame) and page.frame["moment"].endswith(f",{moves},")
    )
    await page.press(whole_moves(page.frame)[choice])


class Tour:
    """`open_phone` is given a person and a table's key."""

    PARTS = ("starting", "auction", "digits", "reviews")

    def __init__(self, stage, live, open_phone, language, seats=7):
        self.stage, self.live, self.open_phone = stage, live, open_phone
        self.language, self.seats = language, seats

    async def _party(self):
        names = (*NAMES[self.language], *NAMES["en"][3:])
        party = await self.stage.party(self.seats, self.language, names=names)
        for person in party.people:
            await party.whisper(person, f"/lang {self.language}")
        return party

    async def _others(self, party):
        """Gives a function by which they move, each as `choose` says, up to the reader's turn."""
        pages = [await self.live.open(each, party.board) for each in party.people[1:]]

        async def move(choose, times=99):
            for _ in range(times):
                if not (table := party.table) or table.state.turn in (0, None):
                    return
                await take_turn(pages[table.state.turn - 1], table.moves, choose)

        return move

    async def starting(self):
        person = self.stage.telegram.add_person(
            NAMES[self.language][0], language_code=self.language
        )
        phone = await self.open_phone(person, "")
        await phone.sees(".tile")
        yield "start", phone
        await phone.tap(key("o"))
        await phone.sees(key("b"))
        yield "lobby", phone
        await phone.tap("#options")
        yield "options", phone
        await phone.tap("#close")
        await phone.tap(key("b"))
        await phone.is_to_move()
        yield "first-turn", phone
        await phone.tap("#menu")
        yield "menu", phone
        await phone.tap("#to-tables")
        await phone.tap(key("i"), 1)
        await phone.sees(key("c"))
        yield "lobby-by-link", phone
        await phone.app_says("back_button_pressed")
        await phone.sees(".tile.asked")
        yield "own-tables", phone
        await phone.tap(".tile.asked")
        await phone.tap("#menu")
        await phone.tap(key("v"))
        await phone.sees(".sheet b")
        yield "rules", phone
        await phone.tap("#close")
        await phone.tap("#menu")
        await phone.tap(key("s"))
        await phone.sees(".sheet .text", "\n")
        yield "are-you-sure", phone
        await phone.tap(key("s"))
        await phone.sees(OVER)
        yield "stopped", phone

    async def auction(self):
        party = await self._party()
        await party.say(party.people[0], "/society")
        stranger = self.stage.telegram.add_person("Eve", language_code=self.language)
        watcher = await self.open_phone(stranger, page_key(party.board))
        await watcher.tap(key("j"))
        await watcher.sees("#to-chat")
        yield "join-in-the-chat", watcher
        await watcher.page.close()
        for person in party.people[1:]:
            await party.press(person, intents.Join)
        await party.press(party.people[0], intents.Begin)
        sales = tuple(Sale(n, n - 1, n % self.seats, n + 2, (n, 2)) for n in range(1, 15))
        hands = (HAND, *((14, 11, 7, 6, 2, 1, 1)[seat % 3 :] for seat in range(1, self.seats)))
        await party.rig(banker=1, turn=1, lots=tuple(range(16)), sales=sales, hands=hands)
        # One turn lasts for several screens, which a busy machine is slow to check.
        await party.tamper(lambda table: replace(table, options=Options(120)))
        phone = await self.open_phone(party.people[0], page_key(party.board))
        others = await self._others(party)
        await others(0)
        await phone.is_to_move()
        await phone.tap("#money-0")
        await phone.tap("#higher")
        yield "bidding", phone
        watcher = await self.open_phone(stranger, page_key(party.board))
        await watcher.sees(".leads")
        yield "watching", watcher
        await phone.tap("#limit")
        await phone.sees(".choices .key")
        yield "limit", phone
        await others(-1)
        await phone.is_to_move()
        await phone.tap("#money-1")
        yield "paying", phone
        await phone.tap("#money-1")
        async with phone.held_at(".hammer", after="#pay"):
            yield "sale", phone
        await others(-1)
        await phone.is_to_move()
        await phone.tap("#history")
        yield "history", phone
        await phone.tap("#close")
        await phone.tap("#menu")
        await phone.tap("#to-tables")
        await phone.tap(key("o"), 1)
        await phone.tap(key("b"))
        await phone.is_to_move()
        await phone.sees("#elsewhere")
        yield "turn-elsewhere", phone
        await phone.tap("#elsewhere")
        await phone.sees("#pass")
        await phone.sees_no("#elsewhere")
        async with phone.held_at("[data-cue=summary]", after="#pass"):
            yield "poorest", phone
        await phone.sees(OVER)
        yield "result", phone

    async def digits(self):
        party = await self._party()
        await party.lobby("digits")
        await party.set_up(party.people[0], intents.TableRule, rule="work_it_out")
        await party.press(party.people[0], intents.Begin)
        hands = DIGITS[: self.seats]
        await party.rig(dealer=0, turn=1, centre=(4, 2, 3, 9), hands=hands, work_it_out=False)
        phone = await self.open_phone(party.people[0], page_key(party.board))
        await (await self._others(party))(0)
        await party.rig(work_it_out=True)
        await phone.is_to_move()
        await phone.tap("#card-3")
        yield "arranging", phone
        await phone.tap("#hint")
        await phone.sees(".notes", "💡")
        yield "hint", phone
        for position in range(3):
            await phone.tap(f"#card-{position}")
        await phone.tap("#confirm")
        for digit in (2, 5):
            await phone.tap(f"#key-{digit}")
        yield "columns", phone
        await phone.tap("#confirm")
        await phone.sees(".notes", "✖️")
        yield "wrong-answer", phone
        await phone.tap("#key-1")
        await phone.tap("#confirm")
        await phone.sees(".keypad.done")
        yield "worked-out", phone
        last = Tally((LIMITS[self.seats] - 1,))
        await party.tamper(
            lambda table: replace(
                table, state=replace(table.state, tallies=(last, *table.state.tallies[1:]))
            )
        )
        await phone.tap("#confirm")
        await phone.sees(OVER)
        yield "result", phone

    async def reviews(self):
        for game in ("society", "digits"):
            party = await self._party()
            await party.begin(game)
            table = page_key(party.board)
            await party.play()
            phone = await self.open_phone(party.people[0], table)
            await phone.tap(key("V"))
            await phone.sees("#next")
            yield f"{game}-start", phone
            await phone.tap("#next")
            await phone.sees(".step")
            yield f"{game}-step", phone
