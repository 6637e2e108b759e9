import re

from playwright.sync_api import expect

from tests.browser import button, go_to, settle
from tests.page_content.reading import town_rows, write_lines
from tests.support import run_now


def contrast(element):
    def luminance(style):
        colour = element.evaluate(f"element => getComputedStyle(element).{style}")
        parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
        red, green, blue = (((part + 0.055) / 1.055) ** 2.4 for part in parts)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    return luminance("color") / luminance("backgroundColor")


def bottom(element):
    box = element.bounding_box()
    return box["y"] + box["height"]


def test_the_scorecard_and_the_curves_share_the_first_screen(towns, visit):
    systems = ["optimal", "random", "lead", "centroid", "lexrank", "luhn", "kl", "mmr"]
    run_now(systems=systems, noises=["off-topic=2,5"])
    tab = visit("/", width=1920, height=1080)
    title = tab.locator("svg.marks").first.get_by_text("Size of the input")
    expect(title).to_be_visible()
    settle(tab)
    assert tab.locator(".sc-table").first.locator("tbody tr").count() == 8 and bottom(title) <= 1080


def test_two_summaries_of_100_words_fit_a_small_screen_and_arrow_keys_step(
    sumcurve, plugin, tmp_path, visit
):
    rows = [{"id": row["id"], "documents": row["documents"]} for row in town_rows()]
    sumcurve("corpus", "add", "bare", write_lines(tmp_path / "c.jsonl", rows), "--no-references")
    plugin(
        "def write(documents, budget):\n"
        "    words = (' '.join(map(' '.join, documents)).replace('.', '').split() * 9)[:100]\n"
        "    return ' '.join(' '.join(words[n : n + 20]) + '.' for n in range(0, 100, 20))\n"
        "def other(documents, budget):\n    return write(documents[::-1], budget)"
    )
    run_now("bare", ["old=mine:write", "new=mine:other"], ["none"])
    tab = visit("/topic", width=1280, height=720)
    tab.locator(".sc-table a").first.click()
    expect(tab.locator(".sc-cards .sc-card")).to_have_count(2)
    settle(tab)
    for card in tab.locator(".sc-cards .sc-card").all():
        assert bottom(card.locator(".sc-passage").last) <= bottom(card) <= 720
    for key, place in (("ArrowRight", "2 of 3"), ("ArrowLeft", "1 of 3")):
        tab.keyboard.press(key)
        expect(tab.locator(".sc-buttons").first).to_contain_text(place)
        settle(tab)


def test_a_chart_grows_a_line_comes_forward_and_buttons_can_be_read(towns, visit):
    run_now(systems=["lead", "lexrank", "luhn"])
    tab = visit("/", width=1366, height=768, color_scheme="dark")
    chart = tab.locator("svg.marks").first
    lead, luhn = (chart.get_by_text(name, exact=True) for name in ("Lead", "Luhn"))
    expect(luhn).to_have_attribute("opacity", "1")
    settle(tab)
    tab.set_viewport_size({"width": 1920, "height": 1080})
    expect(chart).to_have_attribute("height", re.compile(r"^4[2-9]\d"))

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
