"""Plays both games whole on the live page in Chromium, at the default rates, behind a bad line.

The line adds 400 ms to each round trip, and every few seconds stalls, goes silent or is cut.
Rematches follow until it has done each often enough. It fails if a tap is lost, refused or doubled.
"""

import argparse
import asyncio
import itertools
import sys
from collections import Counter
from random import Random

from tests.browser.driver import NO_CHROMIUM, chromium, find_chromium
from tests.live.driving import ChromiumPhone, address_for, key
from tests.live.tour import live_stage
from tests.support.bad_line import BadLine
from tests.support.pages import data_of, page_key
from tgbot.reception import intents
from tgbot.settings import Settings
from tgbot.tables import commands
from tgbot.tables.timing import Timing

_DEFAULT_RATES = {
    name: getattr(Settings, name) for name in ("group_rate", "private_rate", "total_rate")
}
_CALM_SECONDS, _STALL_SECONDS = (1, 6), (0.5, 5)
_KINDS, _LEAST_OF_EACH = ("cuts", "stalls", "silences"), 6


async def _trouble(line: BadLine, chance: Random, counts: Counter[str]) -> None:
    for kind in itertools.cycle(_KINDS):
        await asyncio.sleep(chance.uniform(*_CALM_SECONDS))
        counts[kind] += 1
        (line.cut if kind == "cuts" else line.stall)()
        if kind == "stalls":
            await asyncio.sleep(chance.uniform(*_STALL_SECONDS))
            line.resume()
        elif kind == "silences":
            # It never comes back, and the page must notice that by itself.
            await line.next_connection()


async def _play(browser, game: str, seed: int) -> bool:
    async with live_stage(flood_limits=True) as (stage, _):
        party = await stage.party(1)
        await party.lobby(game, computers=3)
        stage.timing, stage.tap_guard = Timing(), None
        await stage.start(_DEFAULT_RATES)
        entries, moves, counts = [], 0, Counter()
        async with BadLine(stage.settings.listen[1]) as line:
            address = address_for(line.url, stage.telegram, party.people[0], page_key(party.board))
            phone = await ChromiumPhone.open(browser, address)
            await phone.sees(key("b"))
            trouble = asyncio.create_task(_trouble(line, Random(seed), counts))
            while counts[_KINDS[-1]] < _LEAST_OF_EACH:
                if entries:
                    await phone.tap(key("g"))
                await phone.tap(key("b"))
                await phone.sees_no("main[data-stage=lobby]")
                table = intents.read_button(data_of([*phone.frames][-1], 0)).table
                moves += await phone.play(bids=12)
                entries += (await stage.service.courier.store.logs.read(table)).entries
                counts["games"] += 1
            trouble.cancel()
    pressed = [
        each.move
        for each in map(intents.read_button, phone.presses)
        if isinstance(each, intents.Play)
    ]
    stored = [each.command.move for each in entries if isinstance(each.command, commands.Move)]
    time_outs = sum(isinstance(each.command, commands.TimeOut) for each in entries)
    whole = [move for move in stored if move[0] not in "cu"]
    troubles = ", ".join(f"{count} {kind}" for kind, count in sorted(counts.items()))
    print(f"{game}: {troubles}")
    print(
        f"  {moves} moves made, {len(whole)} stored; {len(pressed)} presses, {len(stored)} stored"
    )
    print(f"  {len(phone.refusals)} refused, {time_outs} time-outs, {len(phone.errors)} errors")
    for complaint in (*phone.refusals, *phone.errors):
        print(f"  {complaint}")
    is_whole = pressed == stored and moves == len(whole)
    return is_whole and not (phone.refusals or time_outs or phone.errors)


async def _run(seed: int) -> bool:
    async with chromium() as browser:
        games = (_play(browser, game, seed) for game in ("society", "digits"))
        return all(await asyncio.gather(*games))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the line's troubles")
    seed = parser.parse_args().seed
    if not find_chromium():
        sys.exit(f"Cannot play: {NO_CHROMIUM}")
    sys.exit(0 if asyncio.run(_run(seed)) else "A tap was lost, refused or doubled.")


if __name__ == "__main__":
    main()
