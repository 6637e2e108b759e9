"""What the address holds, and what a link opens."""

import pytest

from tests.pages import checked, control_named, open_page, text
from tests.support import run_now

SYSTEMS = ["lead", "lexrank", "random"]


@pytest.fixture(autouse=True)
def run(towns):
    run_now(systems=SYSTEMS, noises=["oversample=2,5", "speech=1,2"])


def test_default_lines_stay_out_of_the_address_and_chosen_ones_go_in():
    app = open_page("diagnostics", noise="oversample")
    lines = control_named(app.multiselect, "Systems")
    assert "lines" not in app.query_params and "run" in app.query_params
    # Next month the default may be another, so a link that names its lines keeps them.
    assert open_page("diagnostics", lines=lines.value).query_params["lines"] == lines.value
    checked(lines.set_value(["lead", "random"]).run())
    checked(control_named(app.selectbox, "Noise").set_value("speech=1").run())
    assert app.query_params["lines"] == ["lead", "random"]


@pytest.mark.parametrize(
    ("page", "link", "noun"),
    [
        ("topic", {"side": "1:gone"}, "system"),
        ("topic", {"side": ["1:lead", "1:gone"]}, "system"),
        ("topic", {"topic": "gone"}, "topic"),
        ("topic", {"at": "ocr=0.1"}, "level"),
        ("compare", {"side": "1:gone"}, "system"),
        ("overview", {"metric": "gone"}, "metric"),
        ("diagnostics", {"noise": "ocr"}, "noise"),
        ("overview", {"run": "9", "lines": "gone"}, "run"),
    ],
)
def test_a_link_to_what_is_gone_says_so_until_the_next_click(page, link, noun):
    app = open_page(page, **link)
    assert f"A {noun} in this link does not exist any more" in text(checked(app.run()))
    checked(control_named(app.selectbox, "Metric").set_value("ROUGE-2").run())
    assert "in this link" not in text(app) + text(checked(app.run()))


def test_a_page_number_goes_with_its_list():
    run_now("aclsum", systems=["lead", "random"], topics=11)
    app = open_page("topic", page="2", side="2:lead")
    assert "Page 2 of 2" in text(app)
    checked(control_named(app.multiselect, "Systems").set_value(["2:random"]).run())
    assert "Page 1 of 2" in text(app) and "page" not in app.query_params
