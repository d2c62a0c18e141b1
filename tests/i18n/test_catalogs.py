"""The translations are complete, current, and written by the rules of their languages."""

import ast
import json
import re
from collections import Counter

import pytest

from tgbot.i18n.words import words_in
from tools.catalogs import PROJECT, TEMPLATE, TRANSLATED, extract, path_of, read, written

each_language = pytest.mark.parametrize("language", TRANSLATED)
PLACEHOLDER_OR_TAG = re.compile(r"\{[^}]*\}|<[^>]*>|&\w+;|[{}<>&]")

FORBIDDEN = {
    "fa": {
        "an Arabic letter or digit": "[يكىة٠-٩]",
        "a Latin or Cyrillic letter or digit": "[A-Za-z0-9А-я]",
        "Latin punctuation": '[,;?"]',
        "a space before punctuation": " [،؛؟.:!]",
        "a dot that looks like a zero": "·",
        "an ezafe in one character": "ۀ",
        "a space where a half space belongs": r"(?<![\w\u200c])ن?می |\w (?:ها|تر|ترین)\b",
        "a half space that joins nothing": r"\u200c(?!\w)|(?<!\w)\u200c",
        "a word that suggests gambling": "شرط|پاسور|قمار",
    },
    "ru": {
        "a Latin letter": "[A-Za-z]",
        "straight quotes or a hyphen for a dash": '"| - ',
        "a capital in the polite you": r"[а-яё,] (?:Вы|Вас|Вам|Ваш\w*)\b",
        "е for ё": r"(?i)\b(?:еще|счет\w*|придет\w*|вернет\w*|пришел)\b",
        "a guess at gender": r"\([аи]\)|\b[Гг]отова?\b",
        "a past tense after a name": r"\{name\}(?: \w+)? \w+[аяеиыу]л(?:а|ся|ась)?\b",
        "a name to decline": r"(?i)\b(?:у|для|от|к|с|за|ход|очередь) \{names?\}",
    },
}


def as_tuple(text):
    return (text,) if isinstance(text, str) else tuple(text)


def messages_in(language):
    return [message for message in read(language) if message.id]


def lint(language, text):
    prose = re.sub(r"\{(?!names?\})\w+\}|<[^>]*>", "\ufffc", text)
    if language == "ru":
        latin_free = prose.replace("{names}", "").replace("{name}", "")
    else:
        prose = latin_free = re.sub(r"\{names?\}", "\ufffc", prose)
    rules = {
        **FORBIDDEN.get(language, {}),
        "a direction control": "[\u200e\u200f\u202a-\u202e\u2066-\u2069]",
    }
    return [
        fault
        for fault, pattern in rules.items()
        if re.search(pattern, latin_free if "Latin" in fault else prose)
    ]


def test_the_template_matches_the_source():
    assert TEMPLATE.read_text(encoding="utf-8") == written(extract()), "run `make catalogs`"


def test_extraction_finds_every_message():
    """Before Python 3.12, Babel cannot see a call inside an f-string."""
    template = extract()
    for source in (PROJECT / "tgbot").rglob("*.py"):
        for node in ast.walk(ast.parse(source.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(
                    ast.Attribute(attr="say") | ast.Name("later"), [ast.Constant(text), *_]
                ) | ast.Call(ast.Attribute(attr="count"), [ast.Constant(text), _, _]):
                    assert text in template, f"{source}: {text}"


@each_language
def test_no_translation_is_missing_fuzzy_or_stale(language):
    messages = messages_in(language)
    assert {each.id for each in messages} == {each.id for each in extract() if each.id}
    assert not [each.id for each in messages if each.fuzzy or not all(as_tuple(each.string))]
    assert "\n#~" not in path_of(language).read_text(encoding="utf-8")


@each_language
def test_placeholders_and_markup_match_the_source(language):
    for message in messages_in(language):
        expected = Counter(PLACEHOLDER_OR_TAG.findall(as_tuple(message.id)[-1]))
        for text in as_tuple(message.string):
            assert Counter(PLACEHOLDER_OR_TAG.findall(text)) == expected, text


@each_language
def test_the_compiled_catalog_is_current(language):
    for message in messages_in(language):
        if not message.pluralizable:
            assert words_in(language).say(message.id) == message.string, "run `make catalogs`"


@each_language
def test_every_plural_form_is_there(language):
    forms = read(language).num_plurals
    assert forms == {"fa": 1, "ru": 3}.get(language, forms)
    for message in messages_in(language):
        assert len(as_tuple(message.string)) == (forms if message.pluralizable else 1)
        if language == "ru" and message.pluralizable:
            assert len(set(message.string)) == 3, message.string


@pytest.mark.parametrize(
    ("n", "noun"),
    [
        (0, "очков"),
        (1, "очко"),
        (2, "очка"),
        (5, "очков"),
        (11, "очков"),
        (21, "очко"),
        (22, "очка"),
    ],
)
def test_russian_counts(n, noun):
    assert words_in("ru").count("{n} point", "{n} points", n) == f"{n} {noun}"


@each_language
def test_the_writing_follows_the_rules_of_the_language(language):
    texts = [text for message in messages_in(language) for text in as_tuple(message.string)]
    assert not [(text, faults) for text in texts if (faults := lint(language, text))]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fa", "بازي"),
        ("fa", "5 کارت"),
        ("fa", "می شود"),
        ("fa", "کارت ها"),
        ("fa", "چرا?"),
        ("ru", "{name} купил лот"),
        ("ru", "{name} уже сходила"),
        ("ru", "Ход {name}"),
        ("ru", "Сыграть еще"),
        ("ru", "Сейчас Ваш ход"),
    ],
)
def test_the_lint_sees_a_mistake(language, text):
    assert lint(language, text)


MISLEADING = {
    "fa": "پاس (?:کن|کرد|می‌کن)|ترکیب پیشنهادی|توقف بازی|متوقف ش|رایانه \\{|برمی‌آید|۱۰ تا قرض",
    "ru": (
        "без сдачи|[Сс]лож(?:ить|ите)|сыграет|[Сс]ходил|[Сс]ыграть число|собирают стол|вне игры"
        "|[Рр]авные руки|из-за одного|номер учётной|по подсказке|[Кк]омпьютер|[Рр]азниц|займите 10"
    ),
}


@each_language
def test_no_word_misleads(language):
    page = json.loads((PROJECT / "tgbot/playground/static/words.json").read_text("utf-8"))
    texts = [text for message in messages_in(language) for text in as_tuple(message.string)]
    texts += [text for text in page.get(language, {}).values() if isinstance(text, str)]
    assert not [text for text in texts if re.search(MISLEADING.get(language, "$^"), text)]


@each_language
def test_a_sentence_quotes_a_button_by_its_real_label(language):
    """Quotation marks hold a label, a title, or a placeholder that the code fills with one."""
    texts = [text for message in messages_in(language) for text in as_tuple(message.string)]
    quoted = {each for text in texts for each in re.findall("«([^{»][^»]*)»", text)}
    assert quoted
    assert quoted <= set(texts)


@each_language
def test_the_numbers_are_all_spelt_out(language):
    spelt = next(each for each in messages_in(language) if str(each.id).startswith("one, two"))
    assert len(re.split("[,،]", spelt.string)) == spelt.id.count(",") + 1
