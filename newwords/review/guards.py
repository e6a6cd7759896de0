"""Keeping other sites away from a server that has no log-in."""

import re

from flask import Response, abort, request

# Any port, so that an SSH tunnel works. It is the name that gives away a site that has pointed its DNS here.
LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def refuse_other_sites() -> None:
    host = request.headers.get("Host", "")
    if (
        not LOOPBACK_HOST.fullmatch(host)
        or request.headers.get("Origin", f"http://{host}") != f"http://{host}"
        or request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    ):
        abort(403, "requests from other sites are refused: paste the address from the terminal into the address bar")


def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response
