"""The ballot's own server, on loopback, as a phone's browser uses it."""

import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.cookiejar import CookieJar
from types import SimpleNamespace
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil
import pytest

from store.votes import find_ballot, list_votes
from sumcurve.dashboard import ballot_server
from sumcurve.home import Home
from sumcurve.library.voting.ballots import Booth, close_ballot
from tests.support import wait_until
from tests.votes.meeting import MARK, TOPICS, booth_for

LOOPBACK = "127.0.0.1"


class Phone:
    def __init__(self, keeps_cookies=True):
        cookies = [HTTPCookieProcessor(CookieJar())] if keeps_cookies else []
        self._opener = build_opener(ProxyHandler({}), *cookies)

    def open(self, address, fields=None):
        try:
            response = self._opener.open(address, fields and urlencode(fields).encode(), 60)
        except HTTPError as error:
            response = error
        with response:
            self.address, self.page = response.url, response.read().decode()
            return response.status

    def form(self, **fields):
        """Filled in for the summary without `MARK`."""
        is_wild_first = self.page.index(MARK) < self.page.index("<h2>Summary 2")
        voter = re.search(r'name="voter" value="(\w+)"', self.page)[1]
        return {"voter": voter, "choice": "second" if is_wild_first else "first"} | fields

    def vote(self, **fields):
        return self.open(self.address, self.form(**fields))


@pytest.fixture
def served(calls, db):
    ballot, booth = booth_for(db)
    yield ballot, ballot_server.start(booth, LOOPBACK).link
    if listener := ballot_server.running(ballot.token):
        listener.stop()


def test_twenty_voters_at_once_lose_no_vote(served, db):
    ballot, link = served
    together = threading.Barrier(20)

    def vote_on_all(_):
        (phone := Phone()).open(link)
        together.wait(60)
        return [phone.vote() for _ in range(TOPICS)], "Thank you" in phone.page

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(vote_on_all, range(20))) == [([200] * TOPICS, True)] * 20
    given = list_votes(db, ballot.id)
    assert len(given) == 20 * TOPICS and {vote.choice for vote in given} == {"a"}


def test_a_reload_a_second_tab_and_a_restart_neither_lose_nor_double_a_vote(served, db):
    ballot, link = served
    (phone := Phone()).open(link)
    first, page, form = phone.address, phone.page, phone.form(comment="Größe ✓", own1="Rude")
    phone.open(link)
    assert phone.page == page
    assert [phone.open(first, form) for _ in range(2)] == [200, 200]
    second, unsent = phone.address, phone.form()

    ballot_server.running(ballot.token).stop()
    booth = Booth(Home.current(), find_ballot(db, ballot.id))
    assert ballot_server.start(booth, LOOPBACK).link == link
    phone.open(second, unsent)
    assert "3 of 8" in phone.page
    phone.open(first)
    assert 'value="Größe ✓"' in phone.page and 'value="rude"' in phone.page
    assert [(vote.question, vote.choice) for vote in list_votes(db, ballot.id)] == [
        (0, "a"),
        (1, "a"),
    ]


def test_nothing_but_the_summaries_tells_the_sides_apart(served):
    ballot, link = served
    frames, orders = set(), set()
    for _ in range(30):
        (phone := Phone()).open(link)
        assert not re.search(rf"calm|wild|mine|Week|{ballot.salt}", phone.page)
        assert "hay &lt;3 &amp; oats" in phone.page
        orders.add(phone.form()["choice"])
        frames.add(re.sub(r'(?<=dir="auto">)[^<]*|[0-9a-f]{32}', "", phone.page))
    assert len(orders) == 2 and len(frames) == 1


def test_it_serves_only_its_ballot_and_takes_only_bounded_votes(served, db):
    ballot, link = served
    root, phone = link.rpartition("/")[0], Phone()
    other = booth_for(db)[0].token
    for path in (
        "",
        "votes",
        other,
        f"{other}/1",
        f"{ballot.token}/0",
        f"{ballot.token}/9",
        "%C3%A9",
    ):
        assert phone.open(f"{root}/{path}") == 404 and "crates" not in phone.page
    phone.open(link)
    address, form = phone.address, phone.form()
    for wrong in (
        {"choice": "a"},
        {"comment": "x" * 501},
        {"comment": "x" * 17_000},
        {"own2": "x" * 41},
        {"voter": "0" * 32},
    ):
        assert phone.open(address, form | wrong) == 400 and "not saved" in phone.page
    without_cookies = Phone(keeps_cookies=False)
    assert without_cookies.open(link) == without_cookies.open(address, form) == 400
    assert list_votes(db, ballot.id) == []


def test_it_ends_with_its_ballot_or_its_time(served, db):
    ballot, link = served
    close_ballot(db, ballot.id)
    wait_until(lambda: not ballot_server.running(ballot.token))
    with pytest.raises(URLError):
        Phone().open(link)
    ballot, booth = booth_for(db)
    ballot_server.start(booth, LOOPBACK, seconds=0.1)
    wait_until(lambda: not ballot_server.running(ballot.token))


def test_the_address_comes_from_the_interfaces_with_the_office_network_first(monkeypatch):
    listed = {"lo": LOOPBACK, "docker0": "172.17.0.1", "wifi": "192.168.1.7", "down": "10.0.0.2"}
    own = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in listed.items()}
    states = {name: SimpleNamespace(isup=name != "down") for name in listed}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: own)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.delenv(ballot_server.ADDRESS_VARIABLE, raising=False)
    assert list(ballot_server.addresses().values()) == ["wifi", "docker0", "lo"]
    monkeypatch.setenv(ballot_server.ADDRESS_VARIABLE, LOOPBACK)
    assert list(ballot_server.addresses()) == [LOOPBACK]
