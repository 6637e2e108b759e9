"""What a shared dashboard keeps to itself, and the names that it answers under."""

from contextlib import closing
from http.client import HTTPConnection

import pytest

from sumcurve import sharing
from sumcurve.cli.server import streamlit_command
from sumcurve.dashboard import frame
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
        ("3/4 of google/t5, and / or </think> at http://127.0.0.1:1/v1", None),
    ],
)
def test_paths_are_left_out_of_messages(message, shown):
    assert sharing.shareable(message) == message
    with sharing.hiding_paths(True):
        expected = shown.replace("@", "(a path on the server)") if shown else message
        assert sharing.shareable(message) == expected


@pytest.mark.parametrize("name", ["overview", "topic", "diagnostics"])
def test_a_read_only_page_shows_no_path_in_a_failure(towns, plugin, tmp_path, monkeypatch, name):
    plugin(f"def pick(documents, budget):\n    open({str(tmp_path / 'weights.bin')!r})")
    run_now(systems=["mine:pick"])
    assert str(tmp_path) in text(open_page(name, topic="flood"))
    monkeypatch.setenv("SUMCURVE_READ_ONLY", "1")
    shown = text(open_page(name, topic="flood"))
    assert "No such file" in shown and str(tmp_path) not in shown


def test_a_loopback_server_is_told_its_names():
    def hosts(*arguments):
        flags = streamlit_command(*arguments)
        return {flag.partition("=")[2] for flag in flags if "allowedHosts" in flag}

    own = {"localhost", "127.0.0.1", "::1"}
    assert hosts("127.0.0.1", None) == hosts("::1", None) == own
    assert hosts("127.0.0.1", None, ["Review.example:443"]) == own | {"review.example"}
    assert hosts("0.0.0.0", None) == {"*"}


def test_without_a_list_of_names_a_loopback_server_shows_nothing_under_another(towns, monkeypatch):
    run_now()
    monkeypatch.setattr(frame, "_host", lambda: "review.example:8501")
    shown = text(open_page("topic", topic="flood"))
    assert "answers only as localhost" in shown and "flooded" not in shown
    assert not sharing.is_unknown_visit("127.0.0.1", "review.example", ["review.example"])


def test_a_real_server_opens_a_session_only_under_its_names():
    with dashboard("--allow-host", "review.example") as address:

        def status(name):
            headers = {
                "Host": name,
                "Connection": "Upgrade",
                "Upgrade": "websocket",
                "Sec-WebSocket-Version": "13",
                "Sec-WebSocket-Key": "A" * 22 + "==",
            }
            with closing(HTTPConnection(address.removeprefix("http://"))) as connection:
                connection.request("GET", "/_stcore/stream", headers=headers)
                return connection.getresponse().status

        assert (status("localhost"), status("review.example")) == (101, 101)
        assert status("other.example") == 403
