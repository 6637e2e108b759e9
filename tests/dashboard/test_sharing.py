"""What a shared dashboard keeps to itself, and the names that it answers under."""

from contextlib import closing
from http.client import HTTPConnection

import pytest

from sumcurve import sharing
from sumcurve.cli.server import streamlit_command
from sumcurve.dashboard import frame
from sumcurve.sharing import Access
from tests.browser import dashboard
from tests.pages import open_page, text
from tests.support import run_now


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("No such file: '/home/a b/x y.txt'", "No such file: '@'"),
        ("cannot import name 'x' from 'm' (/srv/m.py)", "cannot import name 'x' from 'm' (@)"),
        ("/home/a/My Models/x.bin: Permission denied.", "@: Permission denied."),
        ("Not in ~/models, nor in cwd:/srv.", "Not in @, nor in cwd:@."),
        (r"Open C:\Users\a b\x.txt failed", "Open @ failed"),
        ("See file:///srv/x", "See @"),
        ("No answer from http://127.0.0.1:1/v1.", "No answer from (an address)."),
        ("3/4 of google/t5, and / or </think>", None),
    ],
)
def test_paths_are_left_out_of_messages(message, shown):
    assert sharing.shareable(message) == message
    with sharing.hiding_paths(True):
        expected = shown.replace("@", "(a path on the server)") if shown else message
        assert sharing.shareable(message) == expected


@pytest.mark.parametrize("name", ["overview", "topic", "diagnostics"])
def test_a_read_only_page_shows_no_path_in_a_failure(towns, plugin, tmp_path, monkeypatch, name):
    plugin("def pick(documents, budget, weights=''):\n    open(weights)")
    run_now(systems=[f"mine:pick:weights={tmp_path / 'weights.bin'}"])
    assert str(tmp_path) in text(open_page(name, topic="flood"))
    monkeypatch.setenv("SUMCURVE_READ_ONLY", "1")
    app = open_page(name, topic="flood")
    assert "No such file" in text(app) and str(tmp_path) not in text(app)


def test_a_loopback_server_is_told_its_names():
    def hosts(*arguments):
        flags = streamlit_command(*arguments)
        return {flag.partition("=")[2] for flag in flags if "allowedHosts" in flag}

    own = {"localhost", "127.0.0.1", "::1"}
    assert hosts("127.0.0.1", None) == hosts("::1", None) == own
    assert hosts("127.0.0.1", None, ["Review.example:443"]) == own | {"review.example"}
    assert hosts("0.0.0.0", None) == {"*"}


@pytest.mark.parametrize(
    ("host", "origin", "expected"),
    [
        ("localhost:8501", "http://localhost:8501", Access.WRITE),
        ("LOCALHOST", "http://localhost", Access.WRITE),
        ("127.0.0.1:8501", None, Access.WRITE),
        ("[::1]:8501", "http://[::1]:8501", Access.WRITE),
        ("localhost:8501", "https://other.example", Access.NONE),
        ("localhost:8501", "http://localhost:3000", Access.NONE),
        ("localhost:8501", "null", Access.NONE),
        ("example.org:8501", "http://example.org:8501", Access.NONE),
        ("localhost.example", "http://localhost.example", Access.NONE),
    ],
)
def test_only_the_dashboards_own_page_may_change_things(host, origin, expected):
    headers = {"Host": host} | ({"Origin": origin} if origin else {})
    assert sharing.access(headers, "127.0.0.1", [], []) is expected


@pytest.mark.parametrize(
    ("name", "headers"),
    [
        ("review.example", {"Host": "review.example"}),
        ("review.example", {"Host": "review.example", "Origin": "https://review.example:8443"}),
        ("review.example", {"Host": "127.0.0.1:8501", "Origin": "https://review.example"}),
        ("localhost", {"Host": "127.0.0.1:8501", "Origin": "http://localhost:9000"}),
        ("review.example", {"Host": "localhost", "X-Forwarded-For": "192.0.2.1"}),
    ],
)
def test_a_visit_through_a_proxy_may_only_read(name, headers):
    assert sharing.access(headers, "127.0.0.1", [name], [f"https://{name}"]) is Access.READ


@pytest.mark.parametrize(
    "headers", [{"Host": "review.example:8501"}, {"Origin": "http://a.example"}]
)
def test_whatever_streamlit_lets_in_another_site_sees_nothing(towns, monkeypatch, headers):
    run_now()
    monkeypatch.setattr(frame, "_headers", lambda: headers)
    app = open_page("topic", topic="flood")
    assert "answers only as localhost" in text(app) and "flooded" not in text(app)
    assert not open_page("runs").button


def test_a_real_server_opens_a_session_only_under_its_names(tmp_path):
    """Whatever the user's own Streamlit config says."""
    (tmp_path / ".streamlit").mkdir()
    lax = 'enableCORS = false\nallowedHosts = ["*"]\ncorsAllowedOrigins = ["http://other.example"]'
    (tmp_path / ".streamlit" / "config.toml").write_text(f"[server]\n{lax}")
    with dashboard("--allow-host", "review.example", cwd=tmp_path) as address:
        own = address.removeprefix("http://")

        def status(host, origin):
            headers = {
                "Host": host,
                "Origin": f"http://{origin}",
                "Connection": "Upgrade",
                "Upgrade": "websocket",
                "Sec-WebSocket-Version": "13",
                "Sec-WebSocket-Key": "A" * 22 + "==",
            }
            with closing(HTTPConnection(own)) as connection:
                connection.request("GET", "/_stcore/stream", headers=headers)
                return connection.getresponse().status

        assert status("localhost", "localhost") == status("review.example", "review.example") == 101
        # A proxy that rewrites Host, and one on another port.
        assert status(own, "review.example") == status("review.example", "review.example:81") == 101
        assert status("other.example", "other.example") == status(own, "other.example") == 403
