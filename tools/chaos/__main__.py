"""Play many games while the bot, Redis and Telegram fail, and count what was lost."""

import argparse
import asyncio
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tgbot.launch import run_loop
from tools.chaos.answers import Verdict
from tools.chaos.audit import Breach, Findings
from tools.chaos.run import Plan, run

_DETAILS_SHOWN = 20


def report(findings: Findings) -> Iterator[str]:
    def listed(counts: Counter[str]) -> str:
        return ", ".join(f"{kind}: {count}" for kind, count in sorted(counts.items()))

    yield f"Games finished: {findings.games.total()} ({listed(findings.games)})"
    yield f"Nights ended, and counted anew: {findings.nights}"
    yield f"Faults: {listed(findings.faults)}"
    yield f"\nMoves tried: {findings.told.total()}, of which typed: {findings.typed}"
    yield f"  {'answer':<14}{'tried':>8}{'stored':>8}"
    for verdict in Verdict:
        name = verdict.name.lower().replace("_", " ")
        yield f"  {name:<14}{findings.told[verdict]:>8}{findings.stored[verdict]:>8}"
    yield f"Announcements: {findings.announcements}, repeated: {findings.repeated_announcements}"
    yield f"Standings checked: {findings.standings}; logs replayed: {findings.logs}"
    yield f"Hands traced to their owners: {findings.hands}"
    yield f"From the backup, on a new Redis: {listed(findings.restored)}"
    yield f"Errors in the bot's log: {findings.logged_errors}\n"
    for kind in Breach:
        yield f"{findings.count(kind):>6}  {kind}"
    for kind, detail in findings.breaches[:_DETAILS_SHOWN]:
        yield f"{kind}: {detail}"


async def _run_until_told(plan: Plan, folder: Path) -> Findings:
    """SIGTERM takes the bots and the servers down too."""
    task = asyncio.create_task(run(plan, folder))
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    return await task


def _positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError("expected a whole number, 1 or more")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.chaos", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=Plan.seed, help="default: %(default)s")
    add("--games", type=_positive, default=Plan.games, help="at least; default: %(default)s")
    add("--groups", type=_positive, default=Plan.groups, help="default: %(default)s")
    add("--workers", type=_positive, default=1, help="one polls; more serve a webhook")
    add("--sentinel", action="store_true", help="three Redis servers under Sentinel, failing over")
    add("--real-pace", action="store_true", help="the default rates and turn time; use few groups")
    add("--break-commit", action="store_true", help="spoil the bot's commit: the run must fail")
    plan = Plan(**vars(parser.parse_args()))

    folder = Path(tempfile.mkdtemp(prefix="tgbot-chaos-"))
    print(f"Playing for some minutes. Logs and data are in {folder}, and stay if the run fails.")
    sys.stdout.flush()
    began = time.monotonic()
    try:
        findings = run_loop(_run_until_told(plan, folder))
    except (KeyboardInterrupt, asyncio.CancelledError):
        return 1
    print(*report(findings), sep="\n")
    print(f"\n{'FAILED' if findings.breaches else 'Passed'} in {time.monotonic() - began:.0f} s")
    if findings.breaches:
        return 1
    shutil.rmtree(folder)
    return 0


if __name__ == "__main__":
    sys.exit(main())
