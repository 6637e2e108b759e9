from tests.pages import checked, control_named, open_page
from tests.support import run_now

SYSTEMS = ["random", "lead", "lexrank", "luhn", "kl", "mmr", "lsa", "sumbasic", "centroid"]


def test_default_lines_follow_the_noise_and_stay_out_of_the_address(towns):
    def lines(app):
        return control_named(app.multiselect, "Systems").value

    run_now(systems=SYSTEMS, noises=["oversample=5", "off-topic=5"])
    app = open_page("overview", noise="oversample")
    before = lines(app)
    assert "lines" not in app.query_params
    checked(control_named(app.selectbox, "Noise").set_value("off-topic").run())
    assert before != lines(app) == lines(open_page("overview", noise="off-topic"))
