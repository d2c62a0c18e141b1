"""What Telegram does to text: cleaning, HTML markup, and finding commands."""

import re
from typing import Any

from .errors import ApiError, bad_request

Entity = dict[str, Any]

MAX_ENTITIES = 100

_DELETED = re.compile("[\r\u2028-\u202e\u030a\u0333\u033f]")
_CONTROL = re.compile("[\x00-\x09\x0b\x0c\x0e-\x1f]")
_MARK_BEFORE_MARK = re.compile("[\u200e\u200f](?=[\u200e\u200f])")
_VISIBLE = re.compile("[^\\s\u200b-\u200f\u2800\ufeff]")
_COMMAND = re.compile(r"/(?<![\w/<>]/)[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>])")
# Telegram knows every top-level domain. Any word of letters stands in for one here.
_URL = re.compile(r"(?<![\w.@-])(?:(?:https?|tg)://\S+|(?:[\w-]+\.)+[^\W\d_]{2,}(?:/\S*)?)")
_MAY_HOLD_URL = re.compile(r"\.\w|://")
_TAG = re.compile(r"""<(/?)([^\s>]*)((?:[^>"']|"[^"]*"|'[^']*')*)(>?)""")
_ATTRIBUTE = re.compile(r"""([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+)))?""")
_ESCAPE = re.compile(r"&(?:(lt|gt|amp|quot)(?![A-Za-z])|#(\d{1,7})|#x([0-9A-Fa-f]{1,6}));?")
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
_MENTION = re.compile(r"tg://user\?id=(\d+)")
_TIME_FORMAT = re.compile("r|w?[dD]?[tT]?")
_KINDS = {
    "a": "text_link",
    "b": "bold",
    "strong": "bold",
    "i": "italic",
    "em": "italic",
    "u": "underline",
    "ins": "underline",
    "s": "strikethrough",
    "strike": "strikethrough",
    "del": "strikethrough",
    "code": "code",
    "pre": "pre",
    "blockquote": "blockquote",
    "span": "spoiler",
    "tg-spoiler": "spoiler",
    "tg-time": "date_time",
}
_HIDES_COMMANDS = {"code", "pre", "text_link", "text_mention"}


def clean_text(text: str) -> str:
    """Clean as TDLib cleans every message, button label and pop-up."""
    return _MARK_BEFORE_MARK.sub("\u200c", _without_controls(text))


def is_blank(text: str) -> bool:
    return not _VISIBLE.search(text)


def parse_plain(source: str) -> tuple[str, list[Entity]]:
    return _finished(_without_controls(source), [])


def parse_html(source: str) -> tuple[str, list[Entity]]:
    """Give the cleaned text and its entities, or raise Telegram's complaint as an ApiError."""
    source = _without_controls(source)
    pieces: list[str] = []
    entities: list[Entity] = []
    opened: list[tuple[str, Entity]] = []
    position = offset = 0
    for tag in _TAG.finditer(source):
        pieces.append(_unescape(source[position : tag.start()]))
        offset += _utf16_length(pieces[-1])
        position = tag.end()
        closing, name = tag[1], tag[2].lower()
        if not tag[4]:
            raise _unparsable(f"Unclosed {'end' if closing else 'start'} tag", tag)
        if not closing:
            entities.append({**_entity(name, tag), "offset": offset})
            opened.append((name, entities[-1]))
        elif not opened:
            raise _unparsable("Unexpected end tag", tag)
        else:
            expected, entity = opened.pop()
            if name and name != expected:
                tail = f', expected "</{expected}>", found "</{name}>"'
                raise _unparsable("Unmatched end tag", tag, tail)
            entity["length"] = offset - entity["offset"]
    if opened:
        raise bad_request(
            "can't parse entities: "
            f'Can\'t find end tag corresponding to start tag "{opened[-1][0]}"'
        )
    pieces.append(_unescape(source[position:]))
    return _finished("".join(pieces), [entity for entity in entities if "type" in entity])


def _without_controls(text: str) -> str:
    return _CONTROL.sub(" ", _DELETED.sub("", text))


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _unescape(text: str) -> str:
    return _without_controls(_ESCAPE.sub(_character, text)) if "&" in text else text


def _character(escape: re.Match[str]) -> str:
    if escape[1]:
        return _NAMED[escape[1]]
    code = int(escape[2]) if escape[2] else int(escape[3], 16)
    return chr(code) if 0 < code < 0x10FFFF and not 0xD800 <= code <= 0xDFFF else escape[0]


def _unparsable(reason: str, tag: re.Match[str], tail: str = "") -> ApiError:
    offset = len(tag.string[: tag.start()].encode())
    return bad_request(f"can't parse entities: {reason} at byte offset {offset}{tail}")


def _entity(name: str, tag: re.Match[str]) -> Entity:
    """What a start tag stands for; empty for a link that Telegram would drop."""
    if name not in _KINDS:
        raise _unparsable(f'Unsupported start tag "{name}"', tag)
    attributes = {key: _unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(tag[3])}
    if name == "a":
        url = attributes.get("href", "")
        if mention := _MENTION.fullmatch(url):
            return {"type": "text_mention", "user": {"id": int(mention[1])}}
        return {"type": "text_link", "url": url} if is_link(url) else {}
    if name == "tg-time":
        unix, form = attributes.get("unix", ""), attributes.get("format", "")
        if not unix.isdecimal() or not _TIME_FORMAT.fullmatch(form):
            raise _unparsable("Invalid date or date format", tag)
        return {"type": "date_time", "unix_time": int(unix), "date_time_format": form}
    if name == "span" and attributes.get("class") != "tg-spoiler":
        raise _unparsable('Tag "span" must have class "tg-spoiler"', tag)
    if name == "blockquote" and "expandable" in attributes:
        return {"type": "expandable_blockquote"}
    return {"type": _KINDS[name]}


def is_link(url: str) -> bool:
    return url.startswith(("https://", "http://", "tg://"))


def _finished(text: str, entities: list[Entity]) -> tuple[str, list[Entity]]:
    """Trim the text, fit the entities to what is left, and mark commands and links."""
    text = _MARK_BEFORE_MARK.sub("\u200c", text).rstrip(" \n")
    trimmed = text.lstrip(" \n")
    cut, size = len(text) - len(trimmed), _utf16_length(trimmed)
    kept = []
    for entity in entities:
        start = max(entity["offset"] - cut, 0)
        end = min(entity["offset"] + entity["length"] - cut, size)
        if start < end:
            kept.append({**entity, "offset": start, "length": end - start})
    found = [("bot_command", each) for each in _COMMAND.finditer(trimmed)]
    if _MAY_HOLD_URL.search(trimmed):
        found += [("url", each) for each in _URL.finditer(trimmed)]
    for kind, command in found:
        start = _utf16_length(trimmed[: command.start()])
        if not any(
            entity["type"] in _HIDES_COMMANDS and 0 <= start - entity["offset"] < entity["length"]
            for entity in kept
        ):
            kept.append({"type": kind, "offset": start, "length": _utf16_length(command[0])})
    kept.sort(key=lambda entity: entity["offset"])
    return trimmed, kept[:MAX_ENTITIES]
