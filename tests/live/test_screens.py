"""Every screen of the live table: what axe-core finds, and whether it fits."""

from functools import partial
from pathlib import Path

import pytest

from tests.live.conftest import skip_without
from tests.live.tour import Tour

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
NO_AXE = "no axe-core (with Node.js, npm ci installs it)"
# The least size at which each of the style sheets' steps begins.
SIZES = [{"width": wide, "height": high} for wide, high in ((360, 740), (360, 640), (320, 568))]
SERIOUS = """return axe.run({resultTypes: ["violations"]}).then(({violations}) => violations
    .filter(({impact}) => impact === "serious" || impact === "critical")
    .map(({id, nodes}) => [id, ...nodes.map(each => each.failureSummary + each.html)]))"""
# Whatever would have to be scrolled, or is wider than its box.
OVERFLOWING = """const all = selector => [...document.querySelectorAll(selector)];
return [
    ...all("html, main[data-stage=play], [data-stage=play] :is(.felt, .notes)")
        .filter(each => each.scrollHeight > each.clientHeight + 1),
    ...all("html, .name, .key").filter(each => each.scrollWidth > each.clientWidth + 1),
].map(each => `${each.localName}.${each.className}: ${each.innerText.slice(0, 40)}`)"""
NAMES = "return [...document.querySelectorAll('.name')].map(each => each.innerText)"
SHARE_OF_WINDOW = """const [felt, panel] = [".felt", ".panel"]
    .map(each => document.querySelector(each).getBoundingClientRect());
return [(felt.width + panel.width) / innerWidth, felt.height / innerHeight]"""


async def overflowing(phone):
    found = []
    for size in SIZES:
        await phone.page.set_viewport_size(size)
        found += [(size["height"], each) for each in await phone.run(OVERFLOWING)]
    return found


@pytest.mark.parametrize("part", Tour.PARTS)
@pytest.mark.parametrize(("language", "dark"), [("fa", True), ("ru", False)])
async def test_axe_finds_nothing_serious_and_a_turn_fits_the_smallest_phone(
    stage, live, phone_for, part, language, dark
):
    skip_without(AXE.exists(), NO_AXE)
    small = {"viewport": SIZES[-1], "reduced_motion": "reduce"}
    tour = Tour(stage, live, partial(phone_for, dark=dark, **small), language)
    seen = 0
    async for name, phone in getattr(tour, part)():
        if not await phone.run("return 'axe' in window"):
            await phone.page.evaluate(AXE.read_text())
        assert await phone.run(SERIOUS) == [], name
        assert await overflowing(phone) == [], name
        names = await phone.run(NAMES)
        assert len(set(names)) == len(names), name
        seen += 1
    assert seen >= 4


@pytest.mark.parametrize(("part", "seats"), [("auction", 4), ("digits", 2), ("digits", 4)])
async def test_a_turn_at_a_small_table_fits_too(stage, live, phone_for, part, seats):
    tour = Tour(stage, live, partial(phone_for, reduced_motion="reduce"), "ru", seats)
    async for name, phone in getattr(tour, part)():
        assert await overflowing(phone) == [], name


async def test_the_table_fills_a_desktops_window(phone_for, party):
    phone = await phone_for(party.mover, party.board, viewport={"width": 1280, "height": 720})
    await phone.sees(".felt")
    assert min(await phone.run(SHARE_OF_WINDOW)) > 0.9
    assert await phone.run(OVERFLOWING) == []
