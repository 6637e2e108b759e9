"""A real server on loopback and a real browser, for tests and benchmarks."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import ROOT, SUMCURVE, free_port, wait_until

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_QUIET = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update",
]  # fmt: skip


@pytest.fixture(scope="session")
def shared_server():
    """One dashboard for all tests. A call gives it this test's variables and folder."""
    command = [sys.executable, "-m", "tests.shared_server"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with _server(command, [], cwd=ROOT, **pipes) as (process, address):

        def borrow():
            print(json.dumps([dict(os.environ), str(Path.cwd())]), file=process.stdin, flush=True)
            assert process.stdout.readline(), "the server has stopped"
            return address

        yield borrow


# Not for the session: while Playwright runs, `asyncio.run` cannot be called.
@pytest.fixture(scope="module")
def browser(program):
    with chromium(program(*BROWSERS)) as browser:
        yield browser


@pytest.fixture
def visit(browser, shared_server):
    """Opens a page of this test's home, such as `/compare?run=2`, or a whole URL, in a new tab."""

    def open_tab(path="/", **options):
        return new_tab(browser, shared_server() + path if path[0] == "/" else path, **options)

    yield open_tab
    for context in browser.contexts:
        context.close()


@contextmanager
def dashboard(*arguments, command=SUMCURVE, **options):
    """Yields the address of a server that is not shared."""
    with _server(command, arguments, stdout=subprocess.DEVNULL, **options) as (_, address):
        yield address


@contextmanager
def _server(command, arguments, **options):
    port = free_port()
    process = subprocess.Popen(
        [*command, "dashboard", "--port", str(port), *arguments],
        env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"},
        **options,
    )

    def is_listening():
        assert process.poll() is None, "the server has stopped"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with process:
        try:
            wait_until(is_listening)
            yield process, f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@contextmanager
def chromium(path):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()


def new_tab(browser, address, width=1280, height=720, **options):
    """With no memory of any other. `options` are those of Playwright's `new_context`."""
    tab = browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
    tab.set_default_timeout(90_000)
    tab.goto(address)
    return tab


def settle(tab):
    tab.wait_for_selector("[data-test-script-state=notRunning]")


def button(scope, name):
    """By its visible text: every select box has a button whose hidden name is 'Open'."""
    return scope.get_by_role("button", name=name, exact=True).filter(has_text=name).first


def go_to(tab, page):
    tab.get_by_role("link", name=page, exact=True).first.click()
