"""A whole meeting in a browser: a ballot, three voters, a pin, a decision and the minutes."""

import re

from playwright.sync_api import expect

from sumcurve.dashboard.ballot_server import ADDRESS_VARIABLE
from tests.browser import button, go_to, settle
from tests.votes.meeting import MARK

TOPICS = 6
NAMES = re.compile("calm|wild")


def vote(tab, winner, label=None):
    expect(tab.locator(".summary")).to_have_count(2)
    assert not NAMES.search(tab.content())
    wild = 1 if MARK in tab.locator(".summary").first.inner_text() else 2
    if label:
        section = tab.locator("section", has_text=MARK)
        section.get_by_text("Anything wrong").click()
        section.get_by_label(label).check()
    tab.get_by_label(f"Summary {wild if winner == 'wild' else 3 - wild} is better").check()
    with tab.expect_navigation():
        tab.get_by_role("button", name="Vote").click()


def test_a_meeting_with_three_voters_ends_in_a_decision(calls, visit, monkeypatch, sumcurve):
    monkeypatch.setenv(ADDRESS_VARIABLE, "127.0.0.1")
    host = visit("/votes")
    button(host, "New ballot").click()
    host.get_by_label("Topics, drawn at random").fill(str(TOPICS))
    host.keyboard.press("Enter")
    settle(host)
    button(host, "Open the ballot").click()
    button(host, "Let colleagues vote from their devices").click()
    expect(host.get_by_alt_text("QR code")).to_be_visible()
    link = host.get_by_text("http://127.0.0.1:").inner_text().strip()

    phone, laptop = visit(link, width=360, height=640, is_mobile=True), visit(link)
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    expect(laptop.get_by_role("button", name="Vote")).to_be_in_viewport()
    for number in range(TOPICS):
        vote(phone, "calm", "invented")
        vote(laptop, "wild" if number == 0 else "calm")
        if number == 2:
            phone.reload()
    expect(phone.get_by_text("Your votes are saved")).to_be_visible()

    host.get_by_text("Vote on this screen").click()
    expect(host.get_by_text(f"1 of {TOPICS}")).to_be_visible()
    expect(host.get_by_text(MARK)).to_be_visible()
    shown = host.locator("body").inner_text()
    assert not NAMES.search(shown)
    is_wild_first = shown.index(MARK) < shown.rindex("Summary 2")
    host.get_by_text(f"Summary {2 if is_wild_first else 1} is better").click()
    button(host, "Vote").click()
    expect(host.get_by_text("2 of 3 voters finished, with 13 votes so far")).to_be_visible()
    assert sumcurve("export", 1, "--format", "votes").rows == []

    button(host, "Close the ballot and show the result").click()
    result = "The room prefers calm: it won 6 of 6 topics, wild won 0."
    expect(host.get_by_text(result)).to_be_visible()
    expect(host.get_by_role("row", name="invented")).to_have_text(re.compile(r"”\s*6\s*0\s*$"))
    expect(host.get_by_text("Topics that split the room")).to_be_visible()
    choices = [row[row["choice"]] for row in sumcurve("export", 1, "--format", "votes").rows]
    assert (choices.count("calm"), choices.count("wild")) == (12, 1)

    button(host, "Pin").click()
    host.get_by_label("Note", exact=True).fill("Nobody wants zebras.")
    button(host, "Save the note").click()
    expect(host.get_by_text("Pinned.")).to_be_visible()
    go_to(host, "Notes")
    button(host, "Record a decision").click()
    host.get_by_label("Who decided").fill("The depot team")
    host.get_by_label("Why", exact=True).fill("It invents a figure in every call.")
    host.mouse.click(5, 400)  # A stray click, beside the dialog.
    host.get_by_text("Hold", exact=True).click()
    button(host, "Save the decision").click()
    expect(host.get_by_text("Decided by The depot team")).to_be_visible()
    with host.expect_download() as download:
        button(host, "Minutes (HTML)").click()
    laptop.set_content(download.value.path().read_text(encoding="utf-8"))
    minutes = laptop.locator("body").inner_text()
    parts = [
        "Decision: Hold (wild against calm", "It invents a figure", "Do not ship wild", result,
        "Nobody wants zebras.",
    ]  # fmt: skip
    found = [minutes.index(part) for part in parts]
    assert found == sorted(found)
