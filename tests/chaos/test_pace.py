"""A short run of the pace tool. Its times are left to the real one."""

from tools.pace.players import Scenario
from tools.pace.run import PROJECT, measure, report


async def test_each_kind_of_table_is_played_to_its_result(tmp_path):
    scenarios = [
        Scenario("digits", 1, 3),
        Scenario("digits", 2, where="link"),
        Scenario("society", 4, limits=True),
    ]
    measured = await measure(PROJECT, tmp_path, scenarios, games=1, second=0.1)

    in_group, by_link, limits = (games[0] for games in measured.values())
    assert (in_group.rings, by_link.group_writes) == (1, 0)
    assert 16 <= limits.presses <= 32
    assert len(list(report(measured, {}))) == 2 + len(scenarios)
