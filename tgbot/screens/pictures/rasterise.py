"""Turning SVG into PNG with the bundled fonts. It imports little, since it runs as a child."""

from pathlib import Path

import resvg_py

from tgbot.children import serve


def render_png(svg: str) -> bytes:
    fonts = str(Path(__file__).parent / "fonts")
    return resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_dirs=[fonts])


if __name__ == "__main__":
    serve(render_png, niceness=5)
