"""Keeps other sites that are open in the same browser away from the playground."""

import ipaddress

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def same_site_only(host: str) -> Middleware:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not _is_our_name(request.host, host):
            raise web.HTTPForbidden(text="Open the playground at the address that it printed.")
        if request.path.startswith("/api/") and (
            request.headers.get("Origin") != f"http://{request.host}"
        ):
            raise web.HTTPForbidden(text="Only the playground's own page may do this.")
        return await handler(request)

    return guard


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def _is_our_name(asked: str, host: str) -> bool:
    """Another site can point a name of its own at this machine, but cannot own a bare address."""
    try:
        name = URL(f"http://{asked}").host or ""
        if name not in ("localhost", host.lower()):
            ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
