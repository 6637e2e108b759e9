import json
import re
from pathlib import Path
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from store.notes import add_note, list_notes
from store.runs import list_runs
from sumcurve.pages.query import Link
from tests.browser import button, go_to, settle
from tests.endpoint import MODEL
from tests.support import HELD, MARKUP, ODD_NAME, TOWNS, finish, run_now, spawn, wait_until


@pytest.fixture(autouse=True)
def earlier_run(towns):
    run_now(name="Earlier")


def first_topic(tab):
    return tab.locator(".sc-table td:first-child a").first


def listed_topics(tab):
    expect(tab.get_by_text("3 topics, the largest")).to_be_visible()
    settle(tab)
    links = tab.locator(".sc-table td:first-child a").all()
    return [Link.parse(each.get_attribute("data-link")).parameters["topic"][0] for each in links]


def saved(tab, control):
    with tab.expect_download() as download:
        control.click()
    return Path(download.value.path())


def test_from_a_new_run_to_its_verdict_a_topic_a_pin_and_the_report(visit, browser):
    tab = visit("/runs?corpus=towns")
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    button(tab, "Start the run").click()
    expect(tab.get_by_text("Finished, 90 of 90 summaries")).to_be_visible()
    go_to(tab, "Overview")
    expect(tab.locator(".sc-finding", has_text="Under oversampling at 10×").first).to_be_visible()
    settle(tab)
    assert saved(tab, button(tab, "SVG")).read_text().startswith("<svg")

    tab.get_by_label(re.compile("^CPSum, Oversampling 5×")).dispatch_event("click")
    expect(tab.get_by_text("3 topics, the largest loss first")).to_be_visible()
    expect(tab.locator("thead")).to_contain_text("CPSum · Oversampling 5×")
    settle(tab)
    tab.go_back()
    expect(tab.get_by_label(re.compile("^LexRank, Original"))).to_be_visible()
    settle(tab)
    tab.get_by_label(re.compile("^CPSum, Oversampling 5×")).dispatch_event("click")
    worst = listed_topics(tab)[0]
    first_topic(tab).click()
    expect(tab.locator(".sc-aside")).to_contain_text("Reference")
    expect(tab.locator(".sc-card .sc-passage").first).to_be_visible()
    expect(tab).to_have_url(re.compile(f"topic={worst}"))
    settle(tab)
    tab.locator(".sc-passage a[data-link*='sentence=2-2']").click()
    expect(tab).to_have_url(re.compile("sentence=2-2"))
    expect(tab.locator(".sc-aside .sc-lit").first).to_be_visible()
    cards = tab.locator(".sc-case").inner_text()

    cold = visit(tab.url)
    expect(cold.locator(".sc-case")).to_have_text(cards, use_inner_text=True)

    tab.get_by_role("button", name="Pin").click()
    tab.get_by_label("Note", exact=True).fill(MARKUP)
    button(tab, "Save the note").click()
    expect(tab.get_by_text("Pinned.")).to_be_visible()
    go_to(tab, "Notes")
    expect(tab.get_by_text(MARKUP, exact=True)).to_be_visible()
    settle(tab)
    button(tab, "Open").click()
    expect(tab.locator(".sc-case")).to_have_text(cards, use_inner_text=True)
    settle(tab)
    tab.get_by_role("button", name="Export").click()
    report = saved(tab, button(tab, "Report (HTML)")).read_text(encoding="utf-8")

    offline = browser.new_context(offline=True).new_page()
    offline.set_content(report)
    expect(offline.locator("svg").first).to_be_visible()
    expect(offline.locator("section").last).to_contain_text(MARKUP)
    expect(offline.locator("section .sc-aside")).to_contain_text("Reference")
    assert all(url.startswith(("http://127.0.0.1:", "blob:", "data:")) for url in requests)


def test_a_click_on_a_slices_curve_lists_that_slices_topics(visit):
    tab = visit("/?where=length%3Dlong")
    expect(tab.get_by_text("Only where length is long")).to_be_visible()
    settle(tab)
    tab.get_by_label(re.compile("^Lead, Oversampling 2×")).dispatch_event("click")
    expect(tab.get_by_text("the largest loss first")).to_be_visible()
    settle(tab)
    expect(tab.locator("tbody tr")).to_have_count(1)
    expect(tab).to_have_url(re.compile(r"/topic\?.*where=length%3Dlong"))


def test_the_bill_is_in_sight_wherever_the_run_was_started(endpoint, visit):
    tab = visit("/runs?corpus=towns")
    tab.get_by_text("Change the systems").click()
    tab.get_by_role("button", name="Add your own").click()
    tab.get_by_role("textbox", name="Model").first.fill(MODEL)
    button(tab, "Add").click()
    expect(tab.get_by_text(f"llm:model={MODEL}").first).to_be_visible()
    tab.keyboard.press("Escape")
    settle(tab)
    button(tab, "Start the run").click()
    expect(button(tab, "Go ahead")).to_be_in_viewport()
    assert not endpoint.prompts
    button(tab, "Go ahead").click()
    expect(tab.get_by_text(re.compile(r"used \d+ calls"))).to_be_visible()
    expect(tab.get_by_role("dialog")).to_have_count(0)


def test_a_run_outlives_its_tab_and_can_be_cancelled_and_resumed(visit, db, plugin, tmp_path):
    plugin(HELD)
    (tmp_path / "hold").touch()
    process = spawn("run", "towns", "--system", "mine:pick", "--noise", "oversample=2", "--jobs", 1)
    wait_until(lambda: list_runs(db)[0].done == 2)
    process.kill()
    finish(process)
    tab = visit("/runs")
    expect(tab.get_by_text("Interrupted, 2 of 6 summaries")).to_be_visible()
    button(tab, "Resume").click()
    expect(tab.get_by_text("Running, ")).to_be_visible()
    tab.close()

    tab = visit("/runs")
    expect(tab.get_by_text("Running, ")).to_be_visible()
    button(tab, "Cancel").click()
    expect(tab.get_by_text("Cancelled, 2 of 6 summaries")).to_be_visible()
    (tmp_path / "hold").unlink()
    button(tab, "Resume").click()
    expect(tab.get_by_text("Finished, 6 of 6 summaries")).to_be_visible()

    settle(tab)
    button(tab.locator(".st-key-run-2"), "More").click()
    tab.get_by_role("menuitem", name="Delete").click()
    expect(tab.get_by_text("Are you sure?")).to_be_visible()
    assert len(list_runs(db)) == 2
    button(tab, "Yes, delete").click()
    expect(tab.locator(".st-key-run-2")).to_have_count(0)


def test_tabs_change_filters_while_two_runs_write(visit, db):
    tabs = [visit(f"/{page}") for page in ("", "compare")]
    for tab in tabs:
        expect(tab.locator(".sc-finding").first).to_be_visible()
    systems = "--system", "lead", "--system", "random"
    processes = [spawn("run", "towns", *systems, "--seeds", 200, "--jobs", 1) for _ in range(2)]
    wait_until(lambda: len(list_runs(db)) == 3 and all(run.done for run in list_runs(db)))
    for tab, address in zip(tabs, ("?run=2", "compare?run=3"), strict=True):
        tab.goto(urljoin(tab.url, f"/{address}"))
    for field in ("Recall", "Precision", "F1"):
        for tab in tabs:
            tab.get_by_text(field, exact=True).first.click()
            expect(tab).to_have_url(re.compile(f"field={field.lower()}"))
            expect(tab.locator(".sc-finding").first).to_be_visible()
            expect(tab.locator("[data-testid=stException]")).to_have_count(0)
        # On Compare, the gate is red while a run lacks results.
        expect(tabs[0].locator(".sc-error")).to_have_count(0)
    assert [finish(process).code for process in processes] == [0, 0]


def test_a_corpus_and_summaries_arrive_by_upload(visit, tmp_path):
    tab = visit("/data?section=add")
    tab.locator("input[type=file]").set_input_files(TOWNS)
    expect(tab.get_by_text("3 topics, 6 documents, 30 sentences, 4 references")).to_be_visible()
    button(tab, "Save the corpus").click()
    expect(tab.get_by_text("A corpus named 'towns' exists")).to_be_visible()

    line = {"system": ODD_NAME, "topic": "flood", "summary": MARKUP}
    (tmp_path / "theirs.jsonl").write_text(json.dumps(line))
    go_to(tab, "Runs")
    settle(tab)
    button(tab, "More").click()
    tab.get_by_role("menuitem", name="Import summaries or ratings").click()
    tab.get_by_role("dialog").locator("input[type=file]").set_input_files(tmp_path / "theirs.jsonl")
    expect(tab.get_by_text("The summaries begin")).to_be_visible()
    button(tab, "Score and add").click()
    expect(tab.get_by_text(f"{ODD_NAME} is missing 5")).to_be_visible()
    go_to(tab, "Overview")
    expect(tab.locator(".sc-table").first).to_contain_text(ODD_NAME)


def test_a_half_typed_note_outlasts_stray_clicks_and_a_runs_end(visit, db, plugin, tmp_path):
    plugin(HELD)
    (tmp_path / "hold").touch()
    process = spawn("run", "towns", "--system", "mine:pick", "--noise", "oversample=2", "--jobs", 1)
    wait_until(lambda: list_runs(db)[0].done == 2)
    tab = visit()
    tab.get_by_role("button", name="Pin").click()
    tab.get_by_label("Note", exact=True).fill("Half a thou")
    tab.mouse.click(5, 400)
    tab.keyboard.press("Escape")
    (tmp_path / "hold").unlink()
    finish(process)
    expect(tab.get_by_text("Finished, 6 of 6 summaries")).to_be_attached()
    button(tab, "Save the note").click()
    expect(tab.get_by_text("Pinned.")).to_be_visible()
    assert [note.text for note in list_notes(db)] == ["Half a thou"]


def test_a_tab_that_was_open_before_a_pin_downloads_minutes_with_it(visit, db):
    add_note(db, 1, "overview", {}, "A title", "Said early")
    tab = visit("/notes")
    expect(tab.get_by_text("Said early")).to_be_visible()
    settle(tab)
    add_note(db, 1, "overview", {}, "A title", "Said late")
    assert "Said late" in saved(tab, button(tab, "Minutes (HTML)")).read_text(encoding="utf-8")


def test_back_takes_one_press_and_nothing_old_is_carried_over(visit):
    tab = visit("/notes")
    expect(tab.get_by_text("Nothing is decided or pinned yet")).to_be_visible()
    tab.wait_for_function("window.sumcurveHistory")
    addresses = [tab.url]

    def step(action, sign):
        action()
        expect(tab).to_have_url(re.compile(sign))
        settle(tab)
        addresses.append(tab.url)

    point = tab.get_by_label(re.compile("^Lead, Oversampling 2×")).first
    step(lambda: go_to(tab, "Overview"), r"/\?run=1")
    step(lambda: point.dispatch_event("click"), r"/topic\?.*side=1%3Alead")
    step(first_topic(tab).click, "topic=")
    for address in reversed(addresses[:-1]):
        tab.go_back()
        expect(tab).to_have_url(address)
        settle(tab)
    tab.go_forward()
    step(lambda: point.dispatch_event("click"), r"/topic\?.*side=1%3Alead")
    assert addresses[-1] == addresses[2]


def test_arrow_keys_step_through_the_topics_but_not_while_someone_types(visit):
    tab = visit("/topic?side=1:lead")
    expect(tab.locator("tbody tr")).to_have_count(3)
    order = listed_topics(tab)
    tab.wait_for_function("window.sumcurveHistory")
    first_topic(tab).click()
    heading = tab.locator(".sc-buttons .sc-heading")
    for key, shown in [("", 0), ("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1)]:
        if key:
            tab.keyboard.press(key)
        expect(heading).to_contain_text(f"{shown + 1} of 3")
        expect(tab).to_have_url(re.compile(f"topic={order[shown]}"))
        settle(tab)

    tab.get_by_role("button", name="Pin").click()
    tab.get_by_label("Note", exact=True).fill("ac")
    tab.keyboard.press("ArrowLeft")
    tab.keyboard.type("b")
    expect(tab.get_by_label("Note", exact=True)).to_have_value("abc")
    button(tab, "Cancel").click()
    expect(tab.get_by_role("dialog")).to_have_count(0)
    expect(heading).to_contain_text("2 of 3")

    # A choice in a list leaves the focus in its box.
    tab.get_by_role("combobox", name="Metric").click()
    tab.get_by_role("option", name="stability").click()
    expect(tab).to_have_url(re.compile("metric=stability"))
    settle(tab)
    before = heading.inner_text()
    tab.keyboard.press("ArrowLeft" if "3 of 3" in before else "ArrowRight")
    expect(heading).not_to_have_text(before)
