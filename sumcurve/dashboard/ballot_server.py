"""The listener that lets colleagues vote from their own devices.

The dashboard itself stays on loopback. This server is given a `Booth` and nothing else, so all
that it can read is one ballot's summaries, and all that it can write is a vote.
"""

import os
import re
import secrets
import socket
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from ipaddress import IPv4Address
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import psutil

from sumcurve.dashboard import ballot_form
from sumcurve.errors import MENDABLE
from sumcurve.library.voting.ballots import BallotClosed, Booth
from summarizers.errors import InputError

ADDRESS_VARIABLE = "SUMCURVE_BALLOT_ADDRESS"
HOURS = 4
_MAX_CONNECTIONS, _MAX_BODY_BYTES, _SECONDS_A_REQUEST = 200, 16_000, 20
_COOKIE_SECONDS = 30 * 24 * 3600
_VOTER_COOKIE = re.compile(r"(?:^|; *)voter=([0-9a-f]{32})(?:;|$)")
_COOKIE_WAS_SET = "cookie"
_HEADERS = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_running: dict[str, "Listener"] = {}
"""By their ballots' tokens. Every tab of the dashboard sees the same ones."""
_starting = threading.Lock()


def addresses() -> dict[str, str]:
    """This machine's, with their interfaces' names. The likeliest to reach a phone is first."""
    if chosen := os.environ.get(ADDRESS_VARIABLE):
        return {chosen: ADDRESS_VARIABLE}
    states = psutil.net_if_stats()
    found = {
        each.address: name
        for name, own in psutil.net_if_addrs().items()
        for each in own
        if each.family == socket.AF_INET and name in states and states[name].isup
    }
    return {address: found[address] for address in sorted(found, key=_unlikeliness)}


def _unlikeliness(text: str) -> tuple[bool, ...]:
    """Offices and homes use 192.168 and 10. Containers' bridges mostly use 172."""
    address = IPv4Address(text)
    is_usual = text.startswith(("192.168.", "10."))
    return address.is_loopback, address.is_link_local, not address.is_private, not is_usual


def start(booth: Booth, address: str, seconds: float = HOURS * 3600) -> "Listener":
    """On the port that the ballot had before, if that is free, so that its old link works."""
    with _starting:
        if booth.token not in _running:
            try:
                listener = Listener(booth, address, booth.port, seconds)
            except OSError:
                listener = _on_any_port(booth, address, seconds)
            booth.keep_port(listener.server_address[1])
            _running[booth.token] = listener
            threading.Thread(target=listener.serve, name="ballot", daemon=True).start()
        return _running[booth.token]


def _on_any_port(booth: Booth, address: str, seconds: float) -> "Listener":
    try:
        return Listener(booth, address, 0, seconds)
    except OSError as error:
        raise InputError(f"Nothing can listen on {address}: {error.strerror}.") from error


def running(token: str) -> "Listener | None":
    return _running.get(token)


class Listener(ThreadingTCPServer):
    """It ends with its ballot, with this process, or when its time is up."""

    daemon_threads = True
    # On Windows this would let a second program take the port.
    allow_reuse_address = os.name == "posix"
    request_queue_size = _MAX_CONNECTIONS
    timeout = 0.25

    def __init__(self, booth: Booth, address: str, port: int, seconds: float) -> None:
        super().__init__((address, port), _Handler)
        self.booth = booth
        self.link = f"http://{address}:{self.server_address[1]}/{booth.token}"
        # The wall clock, since a monotonic one stands still while a laptop sleeps.
        self._deadline = time.time() + seconds
        self._connections = threading.BoundedSemaphore(_MAX_CONNECTIONS)
        self._has_ended = threading.Event()

    def serve(self) -> None:
        try:
            while time.time() < self._deadline and self.booth.is_open():
                self.handle_request()
        finally:
            self.server_close()
            del _running[self.booth.token]
            self._has_ended.set()

    def stop(self) -> None:
        self._deadline = 0
        self._has_ended.wait()

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._connections.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            super().finish_request(request, client_address)
        except OSError:
            pass  # A phone went to sleep.
        finally:
            self._connections.release()


class _Handler(BaseHTTPRequestHandler):
    """`/TOKEN` leads to the voter's next question, and `/TOKEN/N` is question N."""

    server: Listener
    timeout = _SECONDS_A_REQUEST

    def do_GET(self) -> None:
        self._respond(is_vote=False)

    def do_POST(self) -> None:
        self._respond(is_vote=True)

    def version_string(self) -> str:
        return "sumcurve"

    def log_message(self, format: str, *args: Any) -> None:
        """The path holds the token, and the address would name the voter."""

    def _respond(self, is_vote: bool) -> None:
        booth = self.server.booth
        token, _, page = self.path.partition("?")[0].strip("/").partition("/")
        numbers = {str(number + 1): number for number in range(len(booth))}
        is_ours = secrets.compare_digest(token.encode(), booth.token.encode())
        if not is_ours or ((page or is_vote) and page not in numbers):
            self._say(HTTPStatus.NOT_FOUND, "There is no such ballot. Scan its code again.")
            return
        cookie = _VOTER_COOKIE.search(self.headers.get("Cookie", ""))
        try:
            if not cookie:
                self._welcome()
            elif is_vote:
                self._take_vote(cookie[1], numbers[page])
            elif page:
                self._show(cookie[1], numbers[page])
            else:
                self._go_on(cookie[1])
        except BallotClosed as error:
            self._say(HTTPStatus.GONE, str(error))
        except InputError as error:
            self._say(HTTPStatus.BAD_REQUEST, f"Your vote was not saved. {error}")
        except MENDABLE:
            # Its own message may name a file on the host's machine.
            self._say(HTTPStatus.SERVICE_UNAVAILABLE, "That did not work. Reload to try again.")

    def _welcome(self) -> None:
        """A cookie tells voters apart, so that a reload or a second tab doubles no vote."""
        if urlsplit(self.path).query == _COOKIE_WAS_SET or self.command == "POST":
            self._say(HTTPStatus.BAD_REQUEST, "Voting needs a cookie. Allow it, and scan again.")
            return
        cookie = (
            f"voter={secrets.token_hex(16)}; Path={self._root}; Max-Age={_COOKIE_SECONDS}; "
            "HttpOnly; SameSite=Lax"
        )
        self._redirect(f"{self._root}?{_COOKIE_WAS_SET}", {"Set-Cookie": cookie})

    def _go_on(self, voter: str) -> None:
        booth = self.server.booth
        if (number := booth.next_question(voter)) is None:
            self._send(HTTPStatus.OK, ballot_form.thanks(self._root, len(booth)))
        else:
            self._redirect(f"{self._root}/{number + 1}")

    def _show(self, voter: str, number: int) -> None:
        booth = self.server.booth
        sheet = booth.sheet(voter, number)
        self._send(
            HTTPStatus.OK, ballot_form.question(self._root, number, len(booth), voter, sheet)
        )

    def _take_vote(self, voter: str, number: int) -> None:
        length = self.headers.get("Content-Length", "")
        if not (re.fullmatch(r"[0-9]{1,5}", length) and int(length) <= _MAX_BODY_BYTES):
            raise InputError("It is too long.")
        fields = dict(parse_qsl(self.rfile.read(int(length)).decode("latin-1")))
        # Each voter has an order of their own, so another's page may mean the opposite.
        if fields.get("voter") != voter:
            raise InputError("This page is out of date. Scan the code again.")
        self.server.booth.cast(voter, number, ballot_form.read_vote(fields))
        self._redirect(self._root)

    @property
    def _root(self) -> str:
        return f"/{self.server.booth.token}"

    def _redirect(self, path: str, headers: dict[str, str] | None = None) -> None:
        self._send(HTTPStatus.SEE_OTHER, "", {"Location": path, **(headers or {})})

    def _say(self, status: HTTPStatus, text: str) -> None:
        self._send(status, ballot_form.message(text))

    def _send(self, status: HTTPStatus, html: str, headers: dict[str, str] | None = None) -> None:
        body = html.encode()
        self.send_response(status)
        for name, value in {**_HEADERS, **(headers or {}), "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
