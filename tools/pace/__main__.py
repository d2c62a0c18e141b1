"""Play at a person's pace and the default rates, beside an earlier commit."""

import argparse
import asyncio
import tempfile
from pathlib import Path

from tools import release
from tools.pace.contest import run_contest
from tools.pace.full_token import run_large_contest, run_links
from tools.pace.night import run_night
from tools.pace.players import Scenario
from tools.pace.run import PROJECT, TARGETS, measure, report


async def compare(folder: Path, games: int, second: float, beside: str | None) -> list[str]:
    runs = [measure(PROJECT, folder / "now", list(TARGETS), games, second)]
    if beside:
        old_code = release.install_release(folder, beside)
        runs.append(measure(old_code, folder / "before", _known_to(beside), games, second))
    now, *before = await asyncio.gather(*runs)
    footnote = [f"\nIn brackets: {beside}."] if beside else []
    return [*report(now, before[0] if before else {}), *footnote]


def _known_to(commit: str) -> list[Scenario]:
    """The first release had no limits and no links, and lost its board to talk."""
    if commit != release.RELEASE:
        return list(TARGETS)
    return [each for each in TARGETS if not (each.limits or each.talk) and each.where != "link"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.pace", description=__doc__)
    parser.add_argument("--games", type=int, default=3, help="of each kind; default: %(default)s")
    parser.add_argument("--second", type=float, default=1, help="scales every duration and rate")
    parser.add_argument("--beside", default=release.RELEASE, help="a commit; default: %(default)s")
    parser.add_argument("--alone", action="store_true", help="compare with no other commit")
    parser.add_argument("--contest", action="store_true", help="instead, a contest of thirty")
    parser.add_argument("--night", type=int, metavar="PEOPLE", help="instead, a game night")
    parser.add_argument("--links", type=int, metavar="TABLES", help="instead, many tables by link")
    parser.add_argument("--minutes", type=float, default=10, help="of those; default: %(default)s")
    parser.add_argument(
        "--large-contest", type=int, metavar="PUPILS", help="instead, newcomers beside a contest"
    )
    arguments = parser.parse_args()
    print("Playing in real time, for a quarter of an hour or more.", flush=True)
    with tempfile.TemporaryDirectory(prefix="tgbot-pace-") as name:
        folder = Path(name)
        if arguments.contest:
            run = run_contest(folder)
        elif arguments.night:
            run = run_night(folder, arguments.night)
        elif arguments.links:
            run = run_links(folder, arguments.links, arguments.minutes)
        elif arguments.large_contest:
            run = run_large_contest(folder, arguments.large_contest)
        else:
            beside = None if arguments.alone or not release.is_in_history() else arguments.beside
            run = compare(folder, arguments.games, arguments.second, beside)
        print(*asyncio.run(run), sep="\n")


if __name__ == "__main__":
    main()
