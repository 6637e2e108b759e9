import re

import pytest
from playwright.sync_api import expect

from tests.browser import BROWSERS, button, chromium, dashboard, go_to, settle
from tests.support import run_now


@pytest.fixture
def tab(program, towns):
    run_now(systems=["lead", "lexrank", "luhn"])
    with chromium(program(*BROWSERS)) as browser, dashboard() as address:
        screen = {"width": 1366, "height": 768}
        tab = browser.new_context(viewport=screen, color_scheme="dark").new_page()
        tab.set_default_timeout(90_000)
        tab.goto(address)
        yield tab


def contrast(element):
    def luminance(style):
        colour = element.evaluate(f"element => getComputedStyle(element).{style}")
        parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
        red, green, blue = (((part + 0.055) / 1.055) ** 2.4 for part in parts)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    return luminance("color") / luminance("backgroundColor")


def test_a_chart_grows_a_line_comes_forward_and_buttons_can_be_read(tab):
    chart = tab.locator("svg.marks").first
    lead, luhn = (chart.get_by_text(name, exact=True) for name in ("Lead", "Luhn"))
    expect(luhn).to_have_attribute("opacity", "1")
    settle(tab)
    tab.set_viewport_size({"width": 1920, "height": 1080})
    expect(chart).to_have_attribute("height", re.compile(r"^[6-9]\d\d"))

    lead.hover()
    expect(luhn).not_to_have_attribute("opacity", "1")
    lead.click()
    tab.mouse.move(0, 0)
    expect(lead).to_have_attribute("opacity", "1")
    expect(luhn).not_to_have_attribute("opacity", "1")

    chart.get_by_label(re.compile("^Luhn, Oversampling 2×")).dispatch_event("click")
    expect(tab).to_have_url(re.compile("topic.*side=1%3Aluhn"))
    settle(tab)
    go_to(tab, "Runs")
    expect(start := button(tab, "Start the run")).to_be_enabled()
    assert contrast(start) >= 4.5
