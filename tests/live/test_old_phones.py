"""The page uses nothing that iOS 15.0 or Android WebView 90 lacks, by MDN's compatibility data.

It goes by names, so it finds a feature only if nothing older is called the same. `make lint`
holds the scripts' syntax to ES2021, which both have.
"""

import json
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from tests.live.conftest import skip_without

ROOT = Path(__file__).parents[2]
DATA = ROOT / "node_modules" / "@mdn" / "browser-compat-data" / "data.json"
NO_DATA = "no compatibility data (with Node.js, npm ci installs it)"
OLDEST = {"safari_ios": 15.0, "webview_android": 90}
# The parts of the browser that such a page deals with. Others have members with names like ours.
INTERFACES = re.compile(
    r"(HTML(Dialog|Button|Image)?)?Element|Document|Node(List)?|Window|Navigator|Screen|(Mouse|Pointer|Keyboard)?Event"
    r"|EventTarget|Animation|URL\w*|WebSocket|Crypto|Performance|Storage|DOM\w+|Abort\w+|CSS"
)
# A field of a frame, which a recent built-in class has too.
OWN_NAMES = {"use"}
# Each stands after its prefixed form, or changes nothing that a phone shows.
HARMLESS = {"user-select", "cursor", "cursor: pointer", "cursor: default"}


def is_old_enough(feature):
    def since(entry):
        version = re.search(r"\d+(\.\d+)?", str(entry["version_added"]))
        is_plain = not entry.keys() & {"prefix", "flags", "alternative_name"}
        return float(version[0]) if is_plain and version else float("inf")

    support = feature["__compat"]["support"]
    entries = {
        each: support[each] if isinstance(support[each], list) else [support[each]]
        for each in OLDEST
    }
    return all(min(map(since, entries[each])) <= oldest for each, oldest in OLDEST.items())


def within(feature):
    return {
        name: each for name, each in feature.items() if "__compat" in each and name != "__compat"
    }


@cache
def too_new():
    """For each kind of name, those that only newer browsers know."""
    data, known = json.loads(DATA.read_text()), defaultdict(lambda: defaultdict(bool))

    def note(kind, name, feature):
        known[kind][name.removesuffix("_static")] |= is_old_enough(feature)

    interfaces = {name: each for name, each in data["api"].items() if INTERFACES.fullmatch(name)}
    for owner, feature in within(data["api"] | data["javascript"]["builtins"]).items():
        note("global", owner, feature)
    for owner, feature in (interfaces | within(data["javascript"]["builtins"])).items():
        for name, each in within(feature).items():
            note("global" if owner == "Window" else "member", name, each)
    for name, feature in within(
        data["html"]["elements"] | data["html"]["global_attributes"]
    ).items():
        note("html", name, feature)
    css = data["css"]
    for name, feature in within(css["properties"]).items():
        note("property", name, feature)
        for value, each in within(feature).items():
            note("property", f"{name}: {value}", each)
    for kind in ("selectors", "at-rules"):
        for name, feature in within(css[kind]).items():
            note(kind, name, feature)
    for owner, feature in within(css["types"]).items():
        for name, each in {owner: feature, **within(feature)}.items():
            note("function", name, each)
    return {kind: {name for name in names if not names[name]} for kind, names in known.items()}


def newer_features_in(text, suffix):
    text = re.sub(r"/\*.*?\*/|^\s*//.*?$", "", text, flags=re.S | re.M)
    code = re.sub(r'"[^"\n]*"', "", text)
    declarations = re.findall(r"^\s*([a-z-]+):\s+([^;{]+);", text, re.M)
    used = {
        ".js": {
            "member": re.findall(r"(?<=[\w)\]?]\.)\w+", code),
            "global": re.findall(r"\b[A-Z]\w+|(?<![.\w])\w+(?=\()", code),
            "html": re.findall(r'\bh\(\s*"(\w+)', text) + re.findall(r"\b(?!is:)(\w+): ", code),
        },
        ".html": {"html": re.findall(r"[<\s]([a-z]+)(?=[\s=>])", text)},
        ".css": {
            "property": [name for name, _ in declarations]
            + [f"{name}: {word}" for name, value in declarations for word in value.split()],
            "selectors": re.findall(r"(?<=:)[a-z-]+", text),
            "at-rules": re.findall(r"@([a-z-]+)", text),
            "function": re.findall(r"([a-z-]+)\(", text),
        },
    }[suffix]
    found = {name for kind, names in used.items() for name in too_new()[kind] & {*names}}
    # Units, nesting and ranges in media queries have no names of their own in the data.
    unnamed = r"\d(?:[dsl]v[hw]|r?lh|cq[a-z]+)\b|&|@media[^{]*[<>]" if suffix == ".css" else "(?!)"
    return (found | {*re.findall(unnamed, text)}) - OWN_NAMES - HARMLESS


@pytest.fixture(autouse=True)
def needs_the_data():
    skip_without(DATA.exists(), NO_DATA)


def test_the_page_uses_nothing_newer_and_the_check_would_notice():
    files = (ROOT / "tgbot" / "live" / "static").iterdir()
    found = {file.name: newer_features_in(file.read_text(), file.suffix) for file in files}
    assert {name: features for name, features in found.items() if features} == {}

    script = 'sheet.showModal(); panel.inert = true; all.at(-1); structuredClone(x); h("dialog")'
    assert newer_features_in(script, ".js") == {
        "showModal",
        "inert",
        "at",
        "structuredClone",
        "dialog",
    }
    style = "a:has(b):focus-visible {\ntranslate: 0 1dvh;\noverflow-wrap: anywhere;\n}"
    expected = {"has", "focus-visible", "translate", "1dvh", "overflow-wrap: anywhere"}
    assert newer_features_in(style, ".css") == expected
