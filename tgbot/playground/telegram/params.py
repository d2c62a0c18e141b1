"""Reads a call's parameters from its query and its form, JSON or multipart body."""

import binascii
from typing import Any

import msgspec
from aiohttp import web

from .errors import bad_request
from .model import Json, Upload

# In a form everything is a string; these parameters hold JSON.
_TYPES: dict[str, type] = {
    "chat_id": int,
    "user_id": int,
    "message_id": int,
    "message_thread_id": int,
    "reply_to_message_id": int,
    "offset": int,
    "limit": int,
    "timeout": int,
    "cache_time": int,
    "max_connections": int,
    "show_alert": bool,
    "disable_notification": bool,
    "protect_content": bool,
    "drop_pending_updates": bool,
    "show_caption_above_media": bool,
    "has_spoiler": bool,
    "return_bots": bool,
    "reply_markup": dict,
    "reply_parameters": dict,
    "link_preview_options": dict,
    "scope": dict,
    "entities": list,
    "caption_entities": list,
    "commands": list,
    "results": list,
    "is_personal": bool,
    "supports_inline_queries": bool,
    "allowed_updates": list,
}


async def read_params(request: web.BaseRequest) -> Json:
    try:
        params = await _read_body(request)
    except ValueError:
        raise bad_request("can't parse the request's body") from None
    if request.query_string:
        params = {**request.query, **params}
    return typed(params)


def typed(params: Json) -> Json:
    return {
        name: _decoded(name, value) if name in _TYPES else value
        for name, value in params.items()
        if value is not None
    }


async def _read_body(request: web.BaseRequest) -> Json:
    content_type = request.headers.get("Content-Type", "")
    if content_type.startswith("multipart/"):
        return _with_uploads(await request.post())
    body = await request.read()
    if body and content_type.startswith("application/json"):
        return msgspec.json.decode(body, type=Json)
    pairs = (pair.partition(b"=") for pair in body.split(b"&") if pair)
    return {_unquote(name): _unquote(value) for name, _, value in pairs}


def _unquote(value: bytes) -> str:
    # Quoted-printable is percent-encoding with another sign, and its decoder is written in C.
    printable = value.replace(b"=", b"=3D").replace(b"%", b"=").replace(b"+", b" ")
    return binascii.a2b_qp(printable).decode()


def _with_uploads(form: Any) -> Json:
    params: Json = {}
    for name, value in form.items():
        if isinstance(value, web.FileField):
            with value.file as file:
                params[name] = Upload(value.filename, file.read())
        else:
            params[name] = value
    for name in ("photo", "document"):
        if isinstance(link := params.get(name), str) and link.startswith("attach://"):
            params[name] = params.pop(link.removeprefix("attach://"), None)
    return params


def _decoded(name: str, value: object) -> object:
    expected = _TYPES[name]
    if isinstance(value, str):
        if expected is bool:
            return value.lower() in ("true", "yes", "1")
        try:
            value = msgspec.json.decode(value)
        except ValueError:
            value = None
    if isinstance(value, expected):
        return value
    raise bad_request("chat not found" if name == "chat_id" else f"can't parse {name}")
