import asyncio

import pytest

from tgbot import children
from tgbot.chat.painter import Painter


def square(side):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}"/>'


def width_of(png):
    return int.from_bytes(png[16:20])


@pytest.fixture
async def painter():
    painter = Painter()
    yield painter
    await painter.close()


async def test_pictures_asked_for_at_once_each_go_to_their_own_table(painter):
    pictures = await asyncio.gather(*(painter.paint(square(side)) for side in range(1, 9)))
    assert list(map(width_of, pictures)) == list(range(1, 9))


async def test_a_picture_that_breaks_the_child_does_not_spoil_the_next(painter):
    with pytest.raises(ChildProcessError):
        await painter.paint("no picture")
    assert width_of(await painter.paint(square(5))) == 5


async def test_a_picture_outlives_two_killed_children(painter, monkeypatch):
    exchange, kills = children._exchange, iter([True, True, False])

    async def killing(child, svg):
        if next(kills):
            child.kill()
        return await exchange(child, svg)

    monkeypatch.setattr(children, "_exchange", killing)
    assert width_of(await painter.paint(square(7))) == 7
