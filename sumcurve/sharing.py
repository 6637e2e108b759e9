"""When the dashboard only shows and changes nothing, and what it keeps to itself then."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from ipaddress import ip_address

READ_ONLY_VARIABLE = "SUMCURVE_READ_ONLY"
_HIDES_PATHS = ContextVar("hides paths", default=False)
_ROOT = r"(?:file://|~?/(?![/\s])|[A-Za-z]:[\\/](?!/)|\\\\)"
# In quotes, a path runs to the closing one. Otherwise it runs on over a folder's spaces.
_PATH = re.compile(
    rf"""(?<=['"]){_ROOT}[^'"\n]*(?=['"])"""
    rf"""|(?<![\w/.<]){_ROOT}\S*(?:(?: [^\s/\\:]+){{1,3}}[/\\]\S*)*(?<![.,:;)])"""
)


def is_loopback(address: str | None) -> bool:
    """No address means all of them."""
    try:
        return address == "localhost" or ip_address(address or "").is_loopback
    except ValueError:
        return False


def is_read_only(address: str | None, host: str = "localhost") -> bool:
    """`host` is the request's Host header. Any other name means a proxy, or DNS rebinding."""
    is_asked = os.environ.get(READ_ONLY_VARIABLE, "0") not in ("", "0")
    return is_asked or not is_loopback(address) or not is_loopback(_name(host))


def allowed_hosts(address: str, names: Sequence[str] = ()) -> list[str]:
    """For Streamlit's `server.allowedHosts`. On loopback, no other site's name gets an answer."""
    if not is_loopback(address) and not names:
        return ["*"]
    own = ["localhost", "127.0.0.1", "::1", address]
    return list(dict.fromkeys(filter(None, [*own, *map(_name, names)])))


def is_unknown_visit(address: str | None, host: str, allowed: Sequence[str]) -> bool:
    """Started by `streamlit run`, a loopback server has no list of hosts to refuse one by."""
    return is_loopback(address) and not allowed and not is_loopback(_name(host))


@contextmanager
def hiding_paths(is_hiding: bool) -> Iterator[None]:
    token = _HIDES_PATHS.set(is_hiding)
    try:
        yield
    finally:
        _HIDES_PATHS.reset(token)


def shareable(message: str) -> str:
    """An error or a warning as the present visitor may read it."""
    return _PATH.sub("(a path on the server)", message) if _HIDES_PATHS.get() else message


def _name(host: str) -> str:
    return host if is_loopback(host) else re.sub(r":\d+$", "", host).strip("[]").lower()
