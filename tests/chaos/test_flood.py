"""The flood run with Telegram's second shortened.

A busy machine stretches the bot's delays but not Telegram's windows, so 429s and the boards' lag
are left to the run in real time. What is held here is true at any speed.
"""

import pytest

from tgbot.playground.telegram.flood import GROUP_LIMITS
from tools.flood import Gauge, Scenario, main, measure

HAMMERED = Scenario("digits", 4, by_hands=True, hammered=True)


async def test_games_end_within_a_groups_allowance(tmp_path):
    scenarios = (HAMMERED, Scenario("digits", 1, computers=6))

    measures = await measure(tmp_path, scenarios, second=0.1)

    (a_minute, minute), (burst, _) = GROUP_LIMITS
    for gauge in measures.gauges.values():
        assert gauge.games >= 1
        assert gauge.changes >= 2, "the lobby and the result, at the least"
        assert 0 < gauge.writes <= burst + a_minute * measures.seconds / minute


async def test_a_bot_without_budgets_is_caught(tmp_path):
    measures = await measure(tmp_path, (HAMMERED,), seconds=10, group_rate=1_000_000)

    assert measures.refusals > 0
    assert not measures.passed


def test_a_board_is_behind_from_the_oldest_change_that_it_does_not_show():
    gauge = Gauge()
    gauge.stored("first bid", now=1)
    gauge.stored("second bid", now=2)
    gauge.written("a reply to /help", now=3)
    gauge.written("second bid", now=5)
    gauge.read(now=60)
    assert gauge.longest_behind == 4

    gauge.stored("never shown", now=60)
    gauge.read(now=75)
    assert gauge.longest_behind == 15


def test_the_overload_says_at_its_start_which_tool_is_missing(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["flood", "--overload"])
    monkeypatch.setattr("shutil.which", lambda tool: None if tool == "promtool" else tool)
    with pytest.raises(SystemExit):
        main()
    printed = capsys.readouterr()
    assert ("not installed: promtool" in printed.err, printed.out) == (True, "")
