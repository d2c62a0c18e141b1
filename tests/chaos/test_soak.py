"""A short soak. Whether memory is level is left to the real one."""

from collections import Counter

import pytest

from tools.soak import EVERY_KIND, Soak, measure


async def test_every_kind_of_table_is_played(tmp_path):
    soak = await measure(tmp_path, seconds=1)
    assert (set(soak.games), soak.stuck, soak.logged_errors) == (set(EVERY_KIND), {}, 0)


@pytest.mark.parametrize(("a_sample", "passed"), [(0, True), (0.1, False)])
def test_memory_that_goes_on_growing_fails(a_sample, passed):
    memory = [100 + min(at, 50) + a_sample * at for at in range(120)]
    assert Soak(Counter(EVERY_KIND), memory=memory).passed == passed
