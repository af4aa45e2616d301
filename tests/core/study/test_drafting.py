from dataclasses import replace

from planted import edit

from loopscope.core.study.drafting import Entry, entries_of, study_text
from loopscope.core.study.study_file import parse_study


def test_rewriting_a_study_keeps_comments_and_options(planted):
    edit(planted, 'loops = "A.bedpe"', '# from the core facility\nloops = { file = "A.bedpe", min_count = 3 }')
    edit(planted, 'REST.narrowPeak"', 'REST.narrowPeak"  # lot 7')
    text = (planted / "study.toml").read_text()
    entries = [
        replace(e, group="histone") if e.track == "REST" else e
        for e in entries_of(parse_study(text))
        if e.track != "YY1"
    ]
    written = study_text([*entries, Entry("B.bedpe", "loops", "A")], "", "Mine", text)
    assert "# from the core facility" in written and "# lot 7" in written
    spec = parse_study(written)
    assert [(each.file, each.min_count) for each in spec.cell_lines["A"].loops] == [("A.bedpe", 3), ("B.bedpe", None)]
    assert (list(spec.cell_lines["A"].tracks), spec.groups, spec.algorithms) == (
        ["RAD21", "REST"],
        {"REST": "histone"},
        {"rf": {"n_estimators": 20}},
    )
