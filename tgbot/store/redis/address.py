"""What a Redis URL means: one server, or the Sentinels that know the primary."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

_SCHEMES = ("redis", "rediss", "unix", "redis+sentinel", "rediss+sentinel")
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_TLS_OPTIONS = (*_TLS_FILES, "ssl_ca_path", "ssl_cert_reqs", "ssl_check_hostname")
_SENTINEL_OPTIONS = ("sentinel_username", "sentinel_password")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

Endpoint = tuple[str, int]


@dataclass(frozen=True)
class Login:
    username: str | None = None
    password: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class RedisAddress:
    """`endpoints` is the server, or with `service` its Sentinels; a unix socket has none."""

    endpoints: tuple[Endpoint, ...] = ()
    socket_path: str | None = None
    service: str | None = None
    db: int = 0
    login: Login = Login()
    sentinel_login: Login = Login()
    tls: dict[str, Any] | None = None


def parse_address(url: str) -> RedisAddress:
    """Read a URL. A ValueError says what was expected, and never repeats a part of the URL."""
    parts = _split(url)
    options = _options(parts)
    login = Login(
        unquote(parts.username or "") or options.get("username"),
        unquote(parts.password or "") or options.get("password"),
    )
    if parts.scheme == "unix":
        if parts.hostname or not parts.path:
            raise ValueError("a socket's full path, as in unix:///run/redis/redis.sock")
        return RedisAddress(socket_path=unquote(parts.path), db=_db("", options), login=login)

    hosts = parts.netloc.rpartition("@")[2]
    path = parts.path.strip("/")
    tls = _tls(options) if parts.scheme.startswith("rediss") else None
    if not parts.scheme.endswith("+sentinel"):
        return RedisAddress((_endpoint(hosts, 6379),), db=_db(path, options), login=login, tls=tls)

    service, _, db = path.partition("/")
    if not service:
        raise ValueError("the primary's name, as in redis+sentinel://one:26379,two:26379/tgbot")
    return RedisAddress(
        tuple(_endpoint(host, 26379) for host in hosts.split(",")),
        service=unquote(service),
        db=_db(db, options),
        login=login,
        sentinel_login=Login(options.get("sentinel_username"), options.get("sentinel_password")),
        tls=tls,
    )


def _split(url: str) -> SplitResult:
    scheme, separator, _ = url.partition("://")
    if not separator or scheme.lower() not in _SCHEMES:
        raise ValueError("a URL that starts with " + ", ".join(f"{s}://" for s in _SCHEMES))
    # Brackets are hidden from urlsplit, which takes a list of IPv6 Sentinels for one bad host.
    try:
        parts = urlsplit(url.replace("[", "%5B").replace("]", "%5D"))
    except ValueError:
        raise ValueError("a URL such as redis://:password@host:6379/0") from None
    if parts.fragment or (parts.scheme != "unix" and "@" in parts.path):
        raise ValueError("a password with its # / ? written as %23 %2F %3F")
    return parts


def _options(parts: SplitResult) -> dict[str, str]:
    known = ["db", "username", "password"]
    if parts.scheme.startswith("rediss"):
        known += _TLS_OPTIONS
    if parts.scheme.endswith("+sentinel"):
        known += _SENTINEL_OPTIONS
    # A plus sign is part of a generated password far more often than it stands for a space.
    options = dict(parse_qsl(parts.query.replace("+", "%2B"), keep_blank_values=True))
    if not options.keys() <= set(known):
        raise ValueError(f"only these options after the ? of {parts.scheme}://: {', '.join(known)}")
    return options


def _endpoint(text: str, default_port: int) -> Endpoint:
    try:
        parts = urlsplit("//" + unquote(text).strip())
        if parts.hostname and "," not in parts.hostname:
            parts.hostname.encode("idna")
            return parts.hostname, parts.port or default_port
    except ValueError:
        pass
    raise ValueError("a host and a port from 1 to 65535, as in redis://host:6379")


def _db(from_path: str, options: dict[str, str]) -> int:
    text = options.get("db") or from_path or "0"
    if not (text.isdecimal() and len(text) < 6):
        raise ValueError("a database number after the host, as in redis://host:6379/0")
    return int(text)


def _tls(options: dict[str, str]) -> dict[str, Any]:
    tls: dict[str, Any] = {name: options[name] for name in _TLS_OPTIONS if name in options}
    for name in _TLS_FILES:
        if name in tls and not Path(tls[name]).is_file():
            raise ValueError(f"{name} to name a file that exists")
    if tls.get("ssl_cert_reqs", "required") not in ("required", "optional", "none"):
        raise ValueError("ssl_cert_reqs to be required, optional or none")
    if "ssl_check_hostname" in tls:
        tls["ssl_check_hostname"] = _BOOLEANS.get(tls["ssl_check_hostname"].lower())
        if tls["ssl_check_hostname"] is None:
            raise ValueError("ssl_check_hostname to be true or false")
    return tls
