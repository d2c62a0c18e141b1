"""Who did best in a contest, and who needs help."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tgbot.games.lessons import Progress
from tgbot.tables.competitions.model import Competition, Entrant

_BEST_SHOWN = 3


def progress_of(pupil: Entrant) -> Progress:
    return Progress.of(pupil.answers.marks)


def distance_of(pupil: Entrant) -> int:
    """From the best numbers that the cards allowed, so that luck plays no part."""
    return sum(mark.beyond for mark in pupil.answers.marks)


def _standing(pupil: Entrant) -> tuple[int, int, int]:
    """Lower is better: more deals done, then more right at the first try, then less distance."""
    progress = progress_of(pupil)
    return -progress.deals, -progress.right, distance_of(pupil)


def ranked(pupils: Iterable[Entrant]) -> list[tuple[int, Entrant]]:
    """Each with their place, from 1. Equals share one, and stay in the order given."""
    in_order = sorted(pupils, key=_standing)
    standings = [_standing(each) for each in in_order]
    return [(standings.index(own) + 1, each) for own, each in zip(standings, in_order, strict=True)]


def best_of(competition: Competition, pupils: Sequence[Entrant]) -> list[tuple[int, Entrant]]:
    """The first three places of those who finished. Never the last, unless all are level."""
    finished = ranked(
        each
        for each in pupils
        if competition.has_finished(each) and each.user not in competition.departed
    )
    last = max((place for place, _ in finished), default=0)
    shown = min(_BEST_SHOWN, max(1, last - 1))
    return [(place, each) for place, each in finished if place <= shown]


def _success(pupil: Entrant) -> tuple[float, float]:
    """The share of sums that were right, or with none asked of numbers that were the closest."""
    progress = progress_of(pupil)
    right = progress.right if progress.sums else progress.closest
    return right / (progress.sums or progress.deals), -distance_of(pupil) / progress.deals


def by_need(pupils: Iterable[Entrant]) -> tuple[list[Entrant], list[Entrant], list[Entrant]]:
    """Those with at most half right, the rest, and those who did no deal. The weakest first."""
    pupils = list(pupils)
    active = sorted((each for each in pupils if each.answers.marks), key=_success)
    in_need = sum(_success(each)[0] <= 0.5 for each in active)
    return active[:in_need], active[in_need:], [each for each in pupils if not each.answers.marks]


def mistakes_of(pupils: Iterable[Entrant]) -> list[tuple[str, int]]:
    """The commonest first."""
    marks = (mark for pupil in pupils for mark in pupil.answers.marks)
    return Counter(each for mark in marks for each in mark.mistakes).most_common()
