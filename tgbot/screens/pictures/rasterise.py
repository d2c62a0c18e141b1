"""A program kept small to start quickly: `rasterise.py FONTS_FOLDER < in.svg > out.png`."""

import os
import sys

import resvg_py

if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # A picture can wait; a press cannot.
    svg, fonts = sys.stdin.buffer.read().decode(), sys.argv[1]
    png = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_dirs=[fonts])
    sys.stdout.buffer.write(png)
