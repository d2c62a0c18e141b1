"""Turning SVG into PNG with the bundled fonts.

Run as a program, it does so for each SVG on its input. Both ways, a picture comes after its length
in four bytes. It imports nothing of the bot, to stay small.
"""

import os
import sys
from pathlib import Path

import resvg_py

LENGTH_BYTES = 4


def render_png(svg: str) -> bytes:
    fonts = str(Path(__file__).parent / "fonts")
    return resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_dirs=[fonts])


def framed(picture: bytes) -> bytes:
    return len(picture).to_bytes(LENGTH_BYTES) + picture


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(5)  # A picture can wait; a press cannot.
    while length := int.from_bytes(sys.stdin.buffer.read(LENGTH_BYTES)):
        sys.stdout.buffer.write(framed(render_png(sys.stdin.buffer.read(length).decode())))
        sys.stdout.buffer.flush()
