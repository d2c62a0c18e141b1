"""A contest's results as files: a workbook, and its first sheet as CSV."""

import csv
import io
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import zip_longest
from textwrap import wrap

import xlsxwriter
from babel.numbers import get_decimal_symbol

from tgbot.games.lessons import Mark
from tgbot.games.practice._sheet import Work
from tgbot.i18n import _dates
from tgbot.i18n.words import Words
from tgbot.screens.contests.roster import roster
from tgbot.screens.games.practice import mistake_name
from tgbot.tables.competitions.model import Competition, Entrant
from tgbot.tables.competitions.ranking import distance_of, mistakes_of, progress_of, ranked

Row = Sequence[str | int | None]

# Of a column, in letters; and of a line, in points.
_NARROWEST, _WIDEST, _MARGIN = 8, 45, 5
_LINE_HEIGHT = 17


def _results(words: Words, contest: Competition, deals: int = 0) -> Iterator[Row]:
    """With a column for the distance in each of `deals`. Whoever did no deal has no score."""
    yield [
        words.say("Name"),
        words.say("Deals done"),
        words.say("Distance beyond the best"),
        words.say("Closest"),
        words.say("Right at once"),
        words.say("Mistakes"),
        *(words.say("Deal {number}", number=number + 1) for number in range(deals)),
        words.say("Place"),
    ]
    for place, pupil in ranked(roster(words, contest)):
        done = progress_of(pupil)
        mistakes = [f"{mistake_name(words, each)} ({n})" for each, n in mistakes_of([pupil])]
        yield [
            pupil.name,
            done.deals,
            distance_of(pupil) if done.deals else None,
            done.closest if done.deals else None,
            done.right if done.sums else None,
            words.series(mistakes),
            *(mark.beyond for mark in pupil.answers.marks[:deals]),
            *[None] * (deals - done.deals),
            place if contest.has_finished(pupil) else None,
        ]


def _answers(words: Words, contest: Competition) -> Iterator[Row]:
    sums = [
        words.say("Sum"),
        words.say("Right answer"),
        words.say("First answer"),
        words.say("Second answer"),
        words.say("Mistakes"),
    ]
    yield [
        words.say("Name"),
        words.say("Deal"),
        words.say("Cards"),
        words.say("Target"),
        words.say("Number made"),
        words.say("Closest number"),
        *(sums if contest.terms.differences else []),
    ]
    for pupil in roster(words, contest):
        yield from _deals_of(words, pupil)


def _deals_of(words: Words, pupil: Entrant) -> Iterator[Row]:
    worked = zip(pupil.answers.marks, pupil.answers.sheet, strict=False)
    for number, (mark, work) in enumerate(worked, 1):
        cards = words.row(" ".join(map(str, work.cards)))
        made: Row = [cards, work.target, work.number, work.best]
        yield [pupil.name, number, *made, *_sum_in(words, mark, work)]


def _sum_in(words: Words, mark: Mark, work: Work) -> Row:
    if mark.right is None:
        return []
    larger, smaller = max(work.number, work.target), min(work.number, work.target)
    # A second wrong answer is the last: the coach then shows the right one.
    first, second, *_ = *work.wrong, larger - smaller, None
    named = words.series(mistake_name(words, each) for each in mark.mistakes)
    return [words.row(f"{larger} − {smaller}"), larger - smaller, first, second, named]


def workbook(words: Words, contest: Competition, time_zone: str) -> bytes:
    file, day = io.BytesIO(), _dates.date_at(contest.opened, time_zone)
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, rows in (
            (words.say("Results"), _results(words, contest)),
            (words.say("Answers"), _answers(words, contest)),
        ):
            _add_sheet(book, words, name, _caption(words, contest, day), list(rows))
    return file.getvalue()


def _caption(words: Words, contest: Competition, day: date) -> str:
    parts = words.say("Contest"), _dates.written(words, day), contest.title
    return words.divided(*filter(None, parts))


def _add_sheet(
    book: xlsxwriter.Workbook, words: Words, name: str, caption: str, rows: list[Row]
) -> None:
    sheet, is_leftward = book.add_worksheet(name), words.language.right_to_left
    direction = {"reading_order": 2 if is_leftward else 1}
    looks = direction | {"valign": "top", "text_wrap": True}
    start = book.add_format(looks | {"align": "right" if is_leftward else "left"})
    centred = book.add_format(looks | {"align": "center"})
    heading = book.add_format(looks | {"align": "center", "bold": True, "bottom": 1})
    if is_leftward:
        sheet.right_to_left()
    sheet.write_string(0, 0, caption, book.add_format(direction | {"bold": True, "font_size": 13}))
    widths = [_width(title, cells) for title, *cells in zip_longest(*rows)]
    for line, row in enumerate(rows, 1):
        for column, value in enumerate(row):
            if isinstance(value, int):
                sheet.write_number(line, column, value, centred)
            elif value:
                # Never taken for a formula, a number or a link.
                sheet.write_string(line, column, value, heading if line == 1 else start)
        # A row does not grow with its text by itself.
        cells = zip(row, widths, strict=False)
        sheet.set_row(
            line, _LINE_HEIGHT * max(len(wrap(str(text), width)) for text, width in cells)
        )
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width + _MARGIN)
    sheet.freeze_panes(2, 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(1)


def _width(title: str | int | None, cells: Row) -> int:
    """A title may take several lines, but none of its words is broken."""
    lengths = [len(str(each)) for each in (*str(title).split(), *cells) if each]
    return min(max(_NARROWEST, len(str(title)) // 3, *lengths), _WIDEST)


def csv_file(words: Words, contest: Competition) -> bytes:
    """Excel needs the byte-order mark, and a semicolon where the decimal sign is a comma."""
    file, (titles, *rows) = io.StringIO(), _results(words, contest, contest.terms.deals)
    delimiter = ";" if get_decimal_symbol(words.language.code) == "," else ","
    sheet = csv.writer(file, delimiter=delimiter)
    sheet.writerow(titles)
    sheet.writerows([_as_text(str(name)), *rest] for name, *rest in rows)
    return file.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(name: str) -> str:
    """Excel would run "=1+1", and turn "007" or "May 1" into something else."""
    is_plain = name[0].isalpha() and not any(map(str.isdigit, name)) and not set(name) & set("=;,")
    return name if is_plain and name.upper() not in ("TRUE", "FALSE") else f"'{name}"
