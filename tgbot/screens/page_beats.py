"""What the live page plays back: the moments before a frame, and the steps of a review."""

from collections.abc import Iterator

from msgspec.structs import replace

from tgbot.screens.announcements import departure
from tgbot.screens.felt import Beat, Cue, Felt, Spot
from tgbot.screens.games import extras_of
from tgbot.screens.page import Frame
from tgbot.screens.scene import Scene
from tgbot.tables.model import Ending, Presence
from tgbot.tables.reviews import Retrospect
from tgbot.tables.view import TableView

# The parts of a felt that a beat changes, besides the seats.
_ON_THE_TABLE = ("lot", "row", "suits", "caption", "status", "latest", "legend")


def leading_up_to(last: Frame, scene: Scene, before: TableView) -> list[Frame]:
    """A frame for each beat since the table stood as `before`. Only their felts differ."""
    if scene.table.play is None or before.ending:
        return []
    beats = [*_lapses(scene, before)] if before.play is not None else []
    if before.play is None or before.stamp != scene.table.stamp:
        beats += extras_of(before.game).beats(scene, before.play)
    return [_at_beat(last, beat) for beat in beats]


def _lapses(scene: Scene, before: TableView) -> Iterator[Beat]:
    """Time-outs and departures, of which the game may keep no trace, but the seat does."""
    lay = extras_of(before.game).felt
    for seat, (was, now) in enumerate(zip(before.seats, scene.table.seats, strict=True)):
        has_had_turn = seat == before.awaited and before.stamp != scene.table.stamp
        has_dozed_off = has_had_turn and was.playing and now.presence is Presence.AWAY
        has_left = was.presence is not Presence.LEFT and now.presence is Presence.LEFT
        # When the last one leaves, the table closes, and no computer takes the seat.
        if has_left and scene.table.ending is not Ending.DESERTED:
            sign, told = "🚪", departure(scene, now)
        elif now.missed_turns > was.missed_turns or has_dozed_off:
            sign, told = "⏰", scene.words.say("{name}: time is up", name=scene.name(seat))
        else:
            continue
        if lay:
            laid = lay(scene, before.play, None)
            laid.latest = f"{sign} {told}"
            if laid.spots:
                laid.spots[seat].said = sign
            yield Beat(Cue("move", seat), laid)


def _at_beat(last: Frame, beat: Beat) -> Frame:
    shown = beat.felt
    spots = shown.spots or [Spot()] * len(last.sitters)
    sitters = [
        replace(sitter, spot=spot, to_move=False, won=False)
        for sitter, spot in zip(last.sitters, spots, strict=True)
    ]
    table = {name: getattr(shown, name) for name in _ON_THE_TABLE}
    return replace(last, sitters=sitters, felt=replace(last.felt, **table), cue=beat.cue)


def review_steps(scene: Scene, found: Retrospect) -> list[Felt]:
    """Empty for a game that has none."""
    steps = extras_of(scene.table.game).review_steps
    return [*steps(scene, found.findings, found.closings)] if steps else []
