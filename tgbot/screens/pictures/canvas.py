"""An SVG that is laid out left to right, and mirrors itself for a right-to-left language."""

from tgbot.screens.pictures.lettering import font_for, markup


class Canvas:
    def __init__(self, width: int, height: int, mirrored: bool) -> None:
        self.width = width
        self.height = height
        self._mirrored = mirrored
        self._shapes: list[str] = []
        self._texts: list[str] = []

    def box(
        self, x: float, y: float, width: float, height: float, colour: str, radius: float = 0
    ) -> None:
        self._shapes.append(
            f'<rect x="{round(x)}" y="{round(y)}" width="{round(x + width) - round(x)}" '
            f'height="{round(height)}" rx="{radius}" fill="{colour}"/>'
        )

    def shape(self, x: float, y: float, outline: str, colour: str) -> None:
        self._shapes.append(f'<path transform="translate({x} {y})" d="{outline}" fill="{colour}"/>')

    def line(self, points: list[tuple[float, float]], colour: str, width: float) -> None:
        through = " ".join(f"{round(x)},{round(y)}" for x, y in points)
        self._shapes.append(
            f'<polyline points="{through}" fill="none" stroke="{colour}" stroke-width="{width}" '
            'stroke-linejoin="round" stroke-linecap="round"/>'
        )

    def text(
        self, x: float, y: float, text: str, size: float, colour: str, anchor: str = "start"
    ) -> None:
        """`y` is the middle of the line, and `anchor` is "start", "middle" or "end"."""
        if self._mirrored:
            x = self.width - x
            anchor = {"start": "end", "end": "start"}.get(anchor, anchor)
        self._texts.append(
            f'<text x="{round(x)}" y="{round(y + size * 0.34)}" font-size="{size}" fill="{colour}" '
            f'font-family="{font_for(text)}" text-anchor="{anchor}">{markup(text)}</text>'
        )

    def svg(self) -> str:
        mirror = f' transform="matrix(-1 0 0 1 {self.width} 0)"' if self._mirrored else ""
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{self.height}" '
            f'font-weight="500"><g{mirror}>{"".join(self._shapes)}</g>'
            f"{''.join(self._texts)}</svg>"
        )
