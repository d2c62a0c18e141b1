"""A program of its own, kept small to start quickly: SVG on its input, PNG on its output."""

import sys
from pathlib import Path

import resvg_py

if __name__ == "__main__":
    svg, fonts = sys.stdin.buffer.read().decode(), str(Path(__file__).parent / "fonts")
    png = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_dirs=[fonts])
    sys.stdout.buffer.write(png)
