"""A contest's report and workbook, and how a child is spoken to."""

import io
import re

import openpyxl
import pytest
from msgspec.structs import replace

from tests.screens.gallery import every_screen
from tests.screens.tables import voice_of
from tests.support.stage import readable
from tests.tables.test_competitions import FRESH
from tgbot.games.lessons import Mark
from tgbot.games.practice._sheet import Work
from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.screens.contests import poster, report, sheets
from tgbot.screens.screen import plain
from tgbot.tables.competitions.model import MOST_ENTRANTS, Answers, Entrant
from tools import catalogs

MARK = Mark(0, False, ("smaller_from_larger",))
ANSWERS = Answers((MARK,) * 3, (Work((5, 2, 7, 8), 4239, 5278, 5278, (1041,)),) * 3)
# The evening of 29 December 2026 in UTC, and the next day in Tehran.
EVENING = 1_798_578_000


def with_pupils(*names):
    entrants = (Entrant(user, name, "", ANSWERS) for user, name in enumerate(names, 1))
    return replace(FRESH, entrants=tuple(entrants), opened=EVENING)


@pytest.mark.parametrize(
    ("code", "day"), [("fa", "۹ دی ۱۴۰۵"), ("ru", "30 декабря 2026"), ("en", "December 30, 2026")]
)
def test_the_workbook_has_the_date_and_the_direction_and_names_stay_text(code, day):
    names = ("007", "=1+1", "TRUE", "https://t.me/x", "{=A1}")
    written = sheets.workbook(words_in(code), with_pupils(*names), "Asia/Tehran")
    for sheet in openpyxl.load_workbook(io.BytesIO(written)):
        assert day in sheet["A1"].value
        assert bool(sheet.sheet_view.rightToLeft) is (code == "fa")
        cells = {(each.value, each.data_type, each.hyperlink) for each in sheet["A"][2:]}
        assert cells == {(name, "s", None) for name in names}


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_full_class_with_the_longest_names_fits_its_messages_and_all_are_there(code):
    names = [f"{number:03}" + "ж" * 61 for number in range(MOST_ENTRANTS)]
    contest, voice = with_pupils(*reversed(names)), voice_of(code, False)
    for pages in (report.report(voice, contest, "UTC"), report.progress(voice, contest, "UTC")):
        texts = [plain(page.text) for page in pages]
        assert max(map(len, texts)) <= 4096
        assert re.findall(r"\d{3}ж+", "".join(texts)) == names
    assert len(plain(poster.results(voice, contest).text)) <= 4096


POLITE = re.compile(r"\b(?:вы|вас|вам|вами|ваш\w*|\w+[ийь]те(?:сь)?)\b|за[её]м", re.IGNORECASE)


def test_in_russian_lessons_and_the_coach_speak_as_to_a_child():
    shown = [readable(screen.text) for kind, screen in every_screen("ru") if kind == "lesson"]
    own_files = re.compile(r"games/(coach|arranging|practice)\.py")
    said = [
        str(message.string)
        for message in catalogs.read("ru")
        if any(own_files.search(place) for place, _ in message.locations)
    ]
    assert min(len(shown), len(said)) > 50
    assert [text for text in (*shown, *said) if POLITE.search(text)] == []
