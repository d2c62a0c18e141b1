"""Play at a person's pace and the default rates, beside the last release."""

import argparse
import asyncio
import tempfile
from pathlib import Path

from tools import release
from tools.pace.contest import run_contest
from tools.pace.run import PROJECT, TARGETS, measure, report


async def compare(folder: Path, games: int, second: float, old_code: Path | None) -> None:
    runs = [measure(PROJECT, folder / "now", list(TARGETS), games, second)]
    if old_code:
        known = [
            each for each in TARGETS if not (each.limits or each.talk) and each.where != "link"
        ]
        runs.append(measure(old_code, folder / "before", known, games, second))
    now, *before = await asyncio.gather(*runs)
    print(*report(now, before[0] if before else {}), sep="\n")
    if before:
        print(f"\nIn brackets: {release.RELEASE}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.pace", description=__doc__)
    parser.add_argument("--games", type=int, default=3, help="of each kind; default: %(default)s")
    parser.add_argument("--second", type=float, default=1, help="scales every duration and rate")
    parser.add_argument("--alone", action="store_true", help="leave the last release out")
    parser.add_argument("--contest", action="store_true", help="instead, a contest of thirty")
    arguments = parser.parse_args()
    print("Playing in real time, for up to a quarter of an hour.", flush=True)
    with tempfile.TemporaryDirectory(prefix="tgbot-pace-") as name:
        if arguments.contest:
            print(*asyncio.run(run_contest(Path(name))), sep="\n")
            return
        folder, beside = Path(name), not arguments.alone and release.is_in_history()
        old_code = release.install_release(folder) if beside else None
        asyncio.run(compare(folder, arguments.games, arguments.second, old_code))


if __name__ == "__main__":
    main()
