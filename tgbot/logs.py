"""Structured logs, as text or JSON, that hold no secret and that nobody's text can forge."""

import json
import logging
import re
import sys
import threading
from collections.abc import Iterable
from datetime import UTC, datetime
from types import TracebackType
from urllib.parse import quote

HIDDEN = "[hidden]"

# Below WARNING these log whole requests, and so the token and the players' hands.
_TALKATIVE_LIBRARIES = ("aiohttp", "asyncio", "httpcore", "httpx", "redis", "telegram")
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "asctime", "message"}
_SECRET_SHAPES = (
    r"(?<![0-9])[0-9]{5,19}(?::|%3[Aa])[A-Za-z0-9_-]{20,}",  # any bot's token
    r"(?<=://)[^\s/:@]*:[^\s/]*(?=@)",  # a URL's user and password
    r"(?<=password=)[^\s&]+",
)
# Hiding every "a" would ruin the log and give the password away. In a URL it is hidden anyway.
_SHORTEST_SECRET = 4


class Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        spellings = {
            spelling
            for secret in secrets
            if len(secret) >= _SHORTEST_SECRET
            for spelling in (secret, quote(secret, safe=""), repr(secret)[1:-1])
        }
        longest_first = sorted(spellings, key=len, reverse=True)
        self._pattern = re.compile("|".join([*_SECRET_SHAPES, *map(re.escape, longest_first)]))

    def __call__(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, text)


class LogFormatter(logging.Formatter):
    """One line to a record, with its `extra=` fields. As text, a traceback follows, indented."""

    def __init__(self, style: str, redact: Redactor) -> None:
        super().__init__()
        self._as_json = style == "json"
        self._redact = redact

    def format(self, record: logging.LogRecord) -> str:
        head = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._redact(_message(record)),
        }
        fields = {
            name: value if isinstance(value, int | float | None) else self._redact(str(value))
            for name, value in vars(record).items()
            if name not in _STANDARD_FIELDS and name not in head
        }
        traceback = self._redact(self.formatException(record.exc_info)) if record.exc_info else ""
        if self._as_json:
            return json.dumps(head | fields | ({"traceback": traceback} if traceback else {}))

        line = "{time} {level:<7} {logger}: {message}".format_map(head) + "".join(
            f" {name}={json.dumps(value, ensure_ascii=False)}" for name, value in fields.items()
        )
        return "\n    | ".join(map(_printable, [line, *traceback.splitlines()]))


def configure_logging(level: str, style: str, secrets: Iterable[str]) -> None:
    """Send everything to standard error through the redactor, uncaught exceptions included."""
    handler = _Handler()
    handler.setFormatter(LogFormatter(style, Redactor(secrets)))
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    for library in _TALKATIVE_LIBRARIES:
        logging.getLogger(library).setLevel(max(logging.WARNING, logging.root.level))
    logging.captureWarnings(True)
    sys.excepthook = _log_uncaught
    threading.excepthook = lambda e: _log_uncaught(e.exc_type, e.exc_value, e.exc_traceback)
    sys.unraisablehook = lambda e: _log_uncaught(e.exc_type, e.exc_value, e.exc_traceback)


class _Handler(logging.StreamHandler):  # type: ignore[type-arg]
    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        # The standard report would print the record's arguments, unredacted.
        print(f"Could not log from {record.pathname}:{record.lineno}", file=sys.stderr)


def _message(record: logging.LogRecord) -> str:
    # Even as errors, PTB's records quote the updates and replies that it could not parse.
    return str(record.msg) if record.name.startswith("telegram.") else record.getMessage()


def _printable(text: str) -> str:
    """Spell out line ends, terminal escapes and direction marks."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _log_uncaught(
    kind: type[BaseException], error: BaseException | None, traceback: TracebackType | None
) -> None:
    logging.getLogger("tgbot").critical(
        "Unexpected error", exc_info=(kind, error or kind(), traceback)
    )
