"""Who may see the dashboard and who may change things, and what shared text leaves out."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

READ_ONLY_VARIABLE = "SUMCURVE_READ_ONLY"
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip")
_HIDES_PATHS = ContextVar("hides paths", default=False)
_ROOT = r"(?:file://|~?/(?![/\s])|[A-Za-z]:[\\/](?!/)|\\\\)"
# In quotes, a path runs to the closing one. Otherwise it runs on over a folder's spaces.
_PATH = re.compile(
    rf"""(?<=['"]){_ROOT}[^'"\n]*(?=['"])"""
    rf"""|(?<![\w/.<]){_ROOT}\S*(?:(?: [^\s/\\:]+){{1,3}}[/\\]\S*)*(?<![.,:;)])"""
)
# In a spec, a path ends at a colon or a comma. Its last part is not matched.
_FOLDERS = re.compile(
    rf"""(?<![^\s="'(,])(?:\.\./)*(?:{_ROOT}|\.\./)"""
    rf"""(?:(?:[^\s/\\:,="]+|[^\s/\\:,=".]+(?: [^\s/\\:,=".]+){{1,2}})[/\\])+(?=[^\s:,"])"""
)
_ADDRESS = re.compile(
    r"""\b(?!file:)[a-z][a-z0-9+]*://[^\s'"<>]*[^\s'"<>.,:;)]"""
    r"""|(?<=host=')[^']+|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b"""
    r"""|\b(?:localhost|[a-z][\w-]*(?:\.[\w-]+)+(?<!\.py)):\d{2,5}\b""",
    re.IGNORECASE,
)


class Access(Enum):
    NONE = auto()
    READ = auto()
    WRITE = auto()


def access(
    headers: Mapping[str, str], address: str | None, hosts: Sequence[str], origins: Sequence[str]
) -> Access:
    """Of a session, on a server that listens at `address` and knows these hosts and origins.

    Streamlit's own checks can be switched off by a setting, and let in every local port. Only
    the dashboard's own page, opened on this machine, may change anything.
    """
    host, origin = headers.get("Host", "localhost"), headers.get("Origin")
    is_own_page = origin is None or origin.partition("://")[2].lower() == host.lower()
    if not is_own_page:
        name = host_name(origin or "")
        # A proxy may drop the port from Host. On this machine, another port is another site.
        is_other_port = name == host_name(host) and not is_loopback(name)
        is_known = name and (is_other_port or name in map(host_name, origins))
        return Access.READ if is_known else Access.NONE
    if not is_loopback(host_name(host)):
        # Streamlit has checked the name against `hosts`. With no list, it may be DNS rebinding.
        return Access.READ if hosts or not is_loopback(address) else Access.NONE
    is_proxied = any(name in headers for name in _PROXY_HEADERS)
    return Access.READ if is_proxied or is_read_only(address) else Access.WRITE


def is_read_only(address: str | None) -> bool:
    """For every visitor."""
    return os.environ.get(READ_ONLY_VARIABLE, "0") not in ("", "0") or not is_loopback(address)


def is_loopback(address: str | None) -> bool:
    """No address means all of them."""
    try:
        return address == "localhost" or ip_address(address or "").is_loopback
    except ValueError:
        return False


def host_name(text: str) -> str:
    """Of `NAME`, `NAME:PORT` or a URL. Empty if there is none."""
    if is_loopback(text):
        return text
    try:
        return urlsplit(text if "//" in text else f"//{text}").hostname or ""
    except ValueError:
        return ""


def redacted(message: str) -> str:
    """An error or a warning, without paths of this machine and addresses of servers."""
    return _PATH.sub("(a path on the server)", _ADDRESS.sub("(an address)", message))


def without_folders(text: str) -> str:
    """A spec, or words about one. A code stands for each folder, so two specs stay different."""

    def code(found: re.Match[str]) -> str:
        return f"folder-{hashlib.sha256(found[0].encode()).hexdigest()[:4]}/"

    return _FOLDERS.sub(code, text)


@contextmanager
def hiding_paths(is_hiding: bool) -> Iterator[None]:
    token = _HIDES_PATHS.set(is_hiding)
    try:
        yield
    finally:
        _HIDES_PATHS.reset(token)


def shareable(message: str) -> str:
    """An error or a warning as the present reader may have it."""
    return redacted(message) if _HIDES_PATHS.get() else message


def shareable_name(text: str) -> str:
    """A spec, or words about one, as the present reader may have it."""
    return without_folders(text) if _HIDES_PATHS.get() else text


def shareable_chart(spec: Any) -> Any:
    """Its labels may hold specs. Its links must still lead somewhere, and are never drawn."""
    if not _HIDES_PATHS.get():
        return spec
    match spec:
        case str():
            return without_folders(spec)
        case Mapping():
            return {k: v if k == "link" else shareable_chart(v) for k, v in spec.items()}
        case list() | tuple():
            return list(map(shareable_chart, spec))
    return spec
