"""Short chaos runs, with real processes."""

from dataclasses import replace

from tools.chaos.__main__ import report
from tools.chaos.answers import Verdict
from tools.chaos.audit import Breach
from tools.chaos.faults import KILLED_BETWEEN_ROUNDS, TELEGRAM_FAULTS, Outage
from tools.chaos.run import Plan, run

SHORT = Plan(games=6, groups=7, calm=20, sizes=(1, 2, 3))


async def test_no_move_is_lost_or_doubled_whatever_breaks(tmp_path):
    findings = await run(SHORT, tmp_path)

    assert findings.breaches == [], "\n".join(report(findings))
    assert set(findings.faults) >= {*Outage, *TELEGRAM_FAULTS, KILLED_BETWEEN_ROUNDS}
    assert findings.nights > 0
    assert set(findings.games) >= {"society (group)", "digits (link)", "society (inline)"}
    assert findings.hands > 0
    assert findings.faults["presses on a live page"] > 0
    assert any(game.startswith("practice") for game in findings.games)
    assert findings.games.total() >= 6
    assert findings.stored[Verdict.ACCEPTED] == findings.told[Verdict.ACCEPTED] > 100
    assert findings.restored["tables finished"] == findings.restored["tables"] > 0


async def test_a_broken_commit_is_caught(tmp_path):
    plan = replace(SHORT, groups=6, break_commit=True, outages=(Outage.REDIS_FULL,))

    findings = await run(plan, tmp_path)

    assert findings.count(Breach.LOST) > 0
