"""The page's files, held in memory and compressed once."""

import gzip
import html
import json
from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath
from string import Template
from urllib.parse import urlsplit

from aiohttp import web

from tgbot.i18n.language import LANGUAGES
from tgbot.i18n.words import words_in
from tgbot.screens.page_words import NO_SCRIPT, own_words

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}


class Files:
    def __init__(self, app_url: str, default_language: str) -> None:
        url = urlsplit(app_url)
        # Older Safari does not count a WebSocket as 'self'.
        socket = f"{url.scheme.replace('http', 'ws')}://{url.netloc}"
        self._headers = {
            "Content-Security-Policy": (
                "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
                f"connect-src 'self' {socket}; base-uri 'none'; form-action 'none'; "
                "frame-ancestors https://web.telegram.org https://webk.telegram.org"
            ),
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            "Cache-Control": "no-cache",
            "Vary": "Accept-Encoding",
        }
        bodies = {
            each.name: each.read_bytes()
            for each in (files(__package__) / "static").iterdir()
            if PurePath(each.name).suffix in _TYPES
        }
        scripts = sorted(name for name in bodies if name.endswith(".js") and name != "types.js")
        bodies["index.html"] = _filled(bodies["index.html"].decode(), default_language, scripts)
        self._files = {
            name: (body, gzip.compress(body), f'W/"{sha256(body).hexdigest()[:16]}"')
            for name, body in bodies.items()
        }

    async def serve(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        if name not in self._files:
            raise web.HTTPNotFound
        body, packed, tag = self._files[name]
        headers = {**self._headers, "ETag": tag}
        if request.headers.get("If-None-Match") == tag:
            return web.Response(status=304, headers=headers)
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            body, headers["Content-Encoding"] = packed, "gzip"
        kind = _TYPES[PurePath(name).suffix]
        return web.Response(body=body, headers=headers, content_type=kind, charset="utf-8")


def _filled(index: str, default_language: str, scripts: list[str]) -> bytes:
    """The default language comes first. Every script is named, so that all load at once."""
    codes = sorted(LANGUAGES, key=lambda code: code != default_language)
    words = {code: own_words(words_in(code)) for code in codes}
    said = {code: html.escape(words_in(code).say(NO_SCRIPT)) for code in codes}
    advice = (f'<p lang="{code}" dir="auto">{text}</p>' for code, text in said.items())
    return (
        Template(index)
        .substitute(
            advice="".join(advice),
            words=json.dumps(words, ensure_ascii=False).replace("<", r"\u003c"),
            scripts="".join(f'<script type="module" src="{name}"></script>' for name in scripts),
        )
        .encode()
    )
