"""Turning SVG into PNG with the bundled fonts. It imports little, since it runs as a child."""

from functools import cache
from pathlib import Path

from resvg import render, usvg

from tgbot.children import serve

_UNSCALED = (1, 0, 0, 0, 1, 0)


@cache
def _options() -> usvg.Options:
    """A font that is given as a file is opened again for every letter."""
    options = usvg.Options.default()
    for font in sorted(Path(__file__).with_name("fonts").glob("*.ttf")):
        options.load_font_data(font.read_bytes())
    return options


def render_png(svg: str) -> bytes:
    return render(usvg.Tree.from_str(svg, _options()), _UNSCALED)


if __name__ == "__main__":
    serve(render_png, niceness=5)
