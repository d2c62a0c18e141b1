"""The operator's settings, read from the environment and a `.env` file."""

import codecs
import difflib
import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import SplitResult, unquote, urlsplit
from zoneinfo import available_timezones

import platformdirs
from dotenv.parser import parse_stream

from tgbot.i18n.language import LANGUAGES
from tgbot.store.redis.address import parse_address

TELEGRAM_API_URL = "https://api.telegram.org"
_WEEK_SECONDS = 7 * 24 * 3600
_HIGHEST_RATE = 10**9
_UNSEEN_MARKS = "\u200b\u200c\u200e\u200f\u2066\u2067\u2068\u2069\u202a\u202b\u202c"
# Kubernetes sets these for each service whose name begins with tgbot.
_SERVICE_LINK = re.compile(r"TGBOT_(\w+_)?(SERVICE_(HOST|PORT)|PORT_\d+_|PORT$)")


@dataclass(frozen=True)
class Settings:
    """Each field comes from the variable `TGBOT_` + its name in capitals."""

    token: str = field(default="", repr=False)
    api_url: str = field(default=TELEGRAM_API_URL, repr=False)
    proxy: str | None = field(default=None, repr=False)
    redis_url: str | None = field(default=None, repr=False)
    private_redis: bool = True
    data_dir: Path = field(default_factory=lambda: platformdirs.user_data_path("tgbot"))
    language: str = "fa"
    turn_seconds: float = 60
    computer_seconds: float = 0.1
    group_rate: int = 20
    private_rate: int = 60
    total_rate: int = 30
    webhook_url: str | None = field(default=None, repr=False)
    webhook_secret: str | None = field(default=None, repr=False)
    listen: tuple[str, int] | None = None
    log_level: str = "info"
    log_format: str = "text"
    time_zone: str = "UTC"
    app_url: str | None = None
    owner: tuple[int, ...] = ()
    backup_dir: Path | Literal["off"] | None = None

    @property
    def bot_id(self) -> int:
        return int(self.token.partition(":")[0])

    @property
    def _backup_folder(self) -> Path | None:
        """Where the daily backups go, if any are made."""
        if self.backup_dir is None and self.redis_url is None:
            return self.data_dir / "backups"
        return self.backup_dir if isinstance(self.backup_dir, Path) else None

    @property
    def _folders(self) -> list[Path]:
        """Those that the bot writes to."""
        data = None if self.redis_url else self.data_dir
        return [each.absolute() for each in (data, self._backup_folder) if each]

    def secrets(self) -> set[str]:
        """What no output may contain."""
        found = {self.token, self.token.partition(":")[2], self.webhook_secret}
        for url in filter(None, (self.api_url, self.proxy, self.webhook_url)):
            found.add(unquote(urlsplit(url).password or ""))
        if self.redis_url:
            address = parse_address(self.redis_url)
            found |= {address.login.password, address.sentinel_login.password}
        return {secret for secret in found if secret}


class SettingsError(Exception):
    """Every wrong setting, one to a line. No value is repeated: a secret may be in any of them."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


def load_settings(
    environ: Mapping[str, str] | None = None,
    env_file: Path = Path(".env"),
    only: Iterable[str] | None = None,
) -> Settings:
    """Read every setting, or `only` the named fields.

    The environment wins over the file, and an empty value means the default.
    """
    from_file, problems = _read_env_file(env_file)
    texts = {**from_file, **(os.environ if environ is None else environ)}
    given: set[str] = set()
    values: dict[str, Any] = {}
    for name in only or _READERS:
        if text := _tidy(texts.get(_variable(name), "")):
            given.add(name)
            try:
                values[name] = _READERS[name](text)
            except ValueError as expected:
                problems.append(f"{_variable(name)}: expected {expected}")
    settings = Settings(**values)
    problems += _conflicts(settings, given)
    if problems:
        raise SettingsError(problems)
    return settings


def unknown_settings(
    environ: Mapping[str, str] | None = None, env_file: Path = Path(".env")
) -> list[str]:
    """A warning for each variable that looks like ours and is not."""
    known = [_variable(setting) for setting in _READERS]
    names = {*_read_env_file(env_file)[0], *(os.environ if environ is None else environ)}
    return [
        f"{name} is no setting, and is ignored. The nearest is {_nearest(name, known)}."
        for name in sorted(names)
        if name.upper().startswith("TGBOT_") and name not in known and not _SERVICE_LINK.match(name)
    ]


def _nearest(name: str, known: list[str]) -> str:
    wanted = name.upper()
    begun = [each for each in known if each.startswith(wanted)]
    return difflib.get_close_matches(wanted, begun or known, n=1, cutoff=0)[0]


def _variable(name: str) -> str:
    return f"TGBOT_{name.upper()}"


def _tidy(text: str) -> str:
    """Drop the quotes that `docker --env-file` keeps, and marks that came along in a paste."""
    text = text.strip().strip(_UNSEEN_MARKS).strip()
    if len(text) > 1 and text[0] + text[-1] in ('""', "''", "“”", "«»"):
        return text[1:-1].strip()
    return text


def _read_env_file(path: Path) -> tuple[dict[str, str], list[str]]:
    try:
        data = path.read_bytes()
        # Windows PowerShell writes UTF-16.
        is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    except (FileNotFoundError, IsADirectoryError):  # A virtual environment may be called .env.
        return {}, []
    except OSError as error:
        return {}, [f"{path}: cannot be read ({error.strerror})"]
    if "\0" in text:
        return {}, [f"{path}: expected plain text; save it as UTF-8"]

    values: dict[str, str] = {}
    problems: list[str] = []
    for binding in parse_stream(io.StringIO(text, newline=None)):
        source = binding.original.string
        line = binding.original.line + source[: -len(source.lstrip()) or None].count("\n")
        name = "".join(c for c in binding.key or "" if unicodedata.category(c) != "Cf")
        if binding.error or (name and binding.value is None):
            problems.append(f"{path}, line {line}: expected NAME=value, with any quotes closed")
        elif meant := _misspelt(name):
            problems.append(f"{path}, line {line}: no such setting; did you mean {meant}?")
        elif name and binding.value is not None:
            if "\ufffd" in binding.value and name.startswith("TGBOT_"):
                problems.append(f"{path}, line {line}: expected UTF-8; save the file as that")
            # `NAME=  # a remark` is an empty value, as it is in a shell.
            is_remark = re.match(r"[^=]*=\s+#", source)
            values[name] = "" if is_remark else binding.value
    return values, problems


def _misspelt(name: str) -> str | None:
    known = [_variable(setting) for setting in _READERS]
    if name in known:
        return None
    return next(iter(difflib.get_close_matches(name.upper(), known, n=1, cutoff=0.87)), None)


def _conflicts(settings: Settings, given: set[str]) -> Iterator[str]:
    if not settings.private_redis and "redis_url" not in given:
        yield "TGBOT_REDIS_URL: needed here, where TGBOT_PRIVATE_REDIS is no"
    if "app_url" in given and "listen" not in given:
        yield "TGBOT_LISTEN: the live table is served on a host:port, such as 127.0.0.1:8080"
    is_plain = settings.app_url and settings.app_url.startswith("http:")
    if is_plain and settings.api_url == TELEGRAM_API_URL:
        yield "TGBOT_APP_URL: expected https, as Telegram does"
    if "webhook_url" not in given:
        return
    if "webhook_secret" not in given:
        yield "TGBOT_WEBHOOK_SECRET: a webhook needs one; `openssl rand -hex 32` makes a good one"
    if "listen" not in given:
        yield "TGBOT_LISTEN: a webhook needs a host:port to be served on, such as 127.0.0.1:8080"
    # A self-hosted Bot API server takes any address.
    if settings.webhook_url and settings.api_url == TELEGRAM_API_URL:
        url = urlsplit(settings.webhook_url)
        if url.scheme != "https" or url.port not in (None, 443, 80, 88, 8443):
            yield "TGBOT_WEBHOOK_URL: expected https on port 443, 80, 88 or 8443, as Telegram does"


# Each reader gives a value, or raises a ValueError that completes the words "expected ...".


def _matching(pattern: str, expected: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(expected)
        return text

    return read


def _one_of(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"{', '.join(choices[:-1])} or {choices[-1]}")
        return text.lower()

    return read


def _seconds(least: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        is_number = re.fullmatch(r"\d+\.?\d*|\.\d+", text)
        if not (is_number and least <= float(text) <= _WEEK_SECONDS):
            raise ValueError(f"seconds from {least:g} to {_WEEK_SECONDS}, written like 30 or 1.5")
        return float(text)

    return read


def _rate(text: str) -> int:
    if not (re.fullmatch(r"\d{1,30}", text) and int(text) >= 1):
        raise ValueError("a whole number, 1 or more, in digits alone")
    # Anything this high means "no limit", and must stay exact in Lua's floating point.
    return min(int(text), _HIGHEST_RATE)


def _split_url(text: str, schemes: tuple[str, ...], expected: str) -> SplitResult:
    try:
        url = urlsplit(text)
        is_whole = url.hostname and url.port != 0 and not url.fragment
        if url.scheme in schemes and is_whole and not re.search(r"\s", text):
            return url
    except ValueError:
        pass
    raise ValueError(expected)


def _api_url(text: str) -> str:
    expected = f"a URL such as {TELEGRAM_API_URL}, without /bot or the token"
    url = _split_url(text, ("http", "https"), expected)
    if url.query or re.search(r"/bot(\d+:.*|/?)$", url.path):
        raise ValueError(expected)
    return url.geturl().rstrip("/")


def _webhook_url(text: str) -> str:
    expected = "a URL such as https://bot.example.org/telegram"
    return _split_url(text, ("http", "https"), expected).geturl()


def _app_url(text: str) -> str:
    expected = "a URL such as https://bot.example.org/app/"
    url = _split_url(text, ("http", "https"), expected)
    if url.query or not re.fullmatch(r"[A-Za-z0-9.:\[\]-]+", url.netloc):
        raise ValueError(expected)
    return url._replace(path=(url.path.rstrip("/") or "/app") + "/").geturl()


def _proxy(text: str) -> str:
    expected = "http://host:port or socks5://host:port, with user:password@ if it needs one"
    if re.match(r"(tg://|(https?://)?t\.me/)proxy", text):
        raise ValueError(f"{expected}; an MTProto proxy cannot carry a bot's calls")
    url = _split_url(text, ("http", "socks5", "socks5h"), expected)
    if url.port is None or url.path.strip("/") or url.query:
        raise ValueError(expected)
    # Both spellings of SOCKS5 leave name look-ups to the proxy.
    return f"{url.scheme.removesuffix('h')}://{url.netloc}"


def _redis_url(text: str) -> str:
    parse_address(text)
    return text


def _folder(text: str) -> Path:
    try:
        folder = Path(text).expanduser()
        os.fsencode(folder)
        if not folder.exists() or folder.is_dir():
            return folder
    except UnicodeError:
        raise ValueError("a path that this locale can spell; set LANG=C.UTF-8") from None
    except (OSError, RuntimeError):
        pass
    raise ValueError("the path of a folder that this user may enter")


def _backup_dir(text: str) -> Path | Literal["off"]:
    return "off" if text.lower() in ("off", "no", "none", "false", "0") else _folder(text)


def _owners(text: str) -> tuple[int, ...]:
    ids = re.findall(r"[^\s,;،]+", text)
    if not (ids and all(re.fullmatch(r"\d{1,16}", each) and int(each[0]) for each in ids)):
        raise ValueError(
            "people's ids in digits, with commas between them, and not a @name or a phone "
            "number; leave it empty and send /status to the bot, which then tells you yours"
        )
    return tuple(dict.fromkeys(map(int, ids)))


def _listen(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:\[([0-9A-Fa-f:.]+)\]|([\w.-]*)):(\d{1,5})", text)
    if not (found and 1 <= int(found[3]) <= 65535):
        raise ValueError("host:port, such as 127.0.0.1:8080 or [::]:8080")
    return found[1] or found[2] or "0.0.0.0", int(found[3])


def _time_zone(text: str) -> str:
    known = {name.lower(): name for name in available_timezones()}
    if text.lower() not in known:
        raise ValueError("a time zone such as Asia/Tehran or Europe/Moscow")
    return known[text.lower()]


_READERS: dict[str, Callable[[str], Any]] = {
    "token": _matching(
        r"[0-9]{1,19}:[A-Za-z0-9_-]+", "the token from @BotFather: digits, a colon, then letters"
    ),
    "api_url": _api_url,
    "proxy": _proxy,
    "redis_url": _redis_url,
    "private_redis": lambda text: _one_of("yes", "no")(text) == "yes",
    "data_dir": _folder,
    "language": lambda text: _one_of(*LANGUAGES)(text),
    "turn_seconds": _seconds(least=0.1),
    "computer_seconds": _seconds(least=0),
    "group_rate": _rate,
    "private_rate": _rate,
    "total_rate": _rate,
    "webhook_url": _webhook_url,
    "webhook_secret": _matching(r"[A-Za-z0-9_-]{1,256}", "1 to 256 of A-Z, a-z, 0-9, _ and -"),
    "listen": _listen,
    "time_zone": _time_zone,
    "app_url": _app_url,
    "owner": _owners,
    "backup_dir": _backup_dir,
    "log_level": _one_of("debug", "info", "warning", "error"),
    "log_format": _one_of("text", "json"),
}
