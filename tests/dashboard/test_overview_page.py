import json

from tests.pages import checked, control_named, open_page
from tests.support import TOWNS, run_now


def test_default_lines_follow_the_noise_and_stay_out_of_the_address(towns, sumcurve, tmp_path):
    def lines(app):
        return control_named(app.multiselect, "Systems").value

    run_now(noises=["oversample=2", "shuffle=1"])
    # Of nine systems, only the last says anything true, and only under shuffling.
    rows = [
        {"system": f"s{n}", "topic": topic["id"], "noise": noise, "level": level}
        | {"summary": topic["references"][0] if (n, noise) == (9, "shuffle") else "Zzz."}
        for topic in map(json.loads, TOWNS.read_text(encoding="utf-8").splitlines())
        for noise, level in [("none", 0), ("oversample", 2), ("shuffle", 1)]
        for n in range(1, 10)
    ]
    (tmp_path / "s.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert sumcurve("import", 1, tmp_path / "s.jsonl").code == 0
    app = open_page("overview", noise="oversample")
    assert "s9" not in lines(app) and "lines" not in app.query_params
    checked(control_named(app.selectbox, "Noise").set_value("shuffle").run())
    assert "s9" in lines(app)
