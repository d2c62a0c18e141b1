"""1111-9999 on the live page, a moment at a time: what has just happened, and a review."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from tgbot.games.digits.arithmetic import number_of
from tgbot.games.digits.model import Play, Review, Round, View
from tgbot.screens.felt import Beat, Cue, Felt
from tgbot.screens.games import digits_felt, digits_review
from tgbot.screens.scene import Scene


def beats(scene: Scene, before: View | None) -> Iterator[Beat]:
    view: View = scene.table.play
    before = before or replace(view, round=0, plays=())
    closed: Round | None = scene.table.latest
    seen = len(before.plays)
    if view.round > before.round:
        if closed and closed.number == before.round:
            *moves, last = _one_by_one(scene, before, closed.plays, closed.scores, seen)
            yield from (*moves, Beat(Cue("summary", last.cue.seat), last.felt))
        # The new deal is seen before anyone has played.
        seen = -1
    scores = [tally.score for tally in view.tallies]
    moves = _one_by_one(scene, view, view.plays, scores, seen)
    # The frame that follows shows the last move, unless it shows the result.
    yield from moves if view.turn is None else moves[:-1]


def _one_by_one(
    scene: Scene, deal: View, plays: Sequence[Play], last_scores: Sequence[int], seen: int
) -> list[Beat]:
    """After each play but the first `seen`."""
    found = []
    for count in range(seen + 1, len(plays) + 1):
        to_come = {play.seat: play.difference for play in plays[count:]}
        scores = [score - to_come.get(seat, 0) for seat, score in enumerate(last_scores)]
        cue = Cue("move", plays[count - 1].seat) if count else Cue("call")
        found.append(Beat(cue, digits_felt.at_round(scene, deal, plays[:count], scores)))
    return found


def steps(scene: Scene, reviews: Sequence[Review], rounds: Sequence[Round]) -> Iterator[Felt]:
    """The empty table, and then each round. A round keeps its plays, but not its hands."""
    view: View = scene.table.play
    first_side = [target == view.targets[0] for target in view.targets]
    own = {review.round: review for review in reviews}
    yield Felt()
    for each in rounds:
        targets = tuple(number_of(each.centre[:: 1 if first else -1]) for first in first_side)
        no_hands = ((),) * len(targets)
        deal = replace(view, round=each.number, centre=each.centre, targets=targets, hands=no_hands)
        laid = digits_felt.at_round(scene, deal, each.plays, each.scores)
        if review := own.get(each.number):
            laid.lines = [scene.words.lines(digits_review.round_lines(scene.words, review))]
        laid.latest = ""
        yield laid
