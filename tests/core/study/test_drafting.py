from dataclasses import replace

import pytest
from planted import edit

from loopscope.core.errors import InputError
from loopscope.core.study.drafting import study_text, with_sites
from loopscope.core.study.entries import CHAIN, UNUSED, Entry, clashes, entries_of
from loopscope.core.study.groups import group_of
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
    written = study_text([*entries, Entry("B.bedpe", "loops", "A", bundle="A")], "", "Mine", text)
    assert "# from the core facility" in written and "# lot 7" in written
    spec = parse_study(written)
    assert [(each.file, each.min_count) for each in spec.cell_lines["A"].loops] == [("A.bedpe", 3), ("B.bedpe", None)]
    assert (list(spec.cell_lines["A"].tracks), spec.groups, spec.algorithms) == (
        ["RAD21", "REST"],
        {"REST": "histone"},
        {"rf": {"n_estimators": 20}},
    )


STUDY = """name = "Mine"
assembly = "hg19"

[groups]
NIPBL = "architectural"  # the loader

# Grown in March
[cell_lines.K562]  # passage 4
loops = { file = "K562.bedpe", liftover = "to19.chain", min_count = 3 }  # from the facility
sites = "NIPBL"
independent_loops = { HiCCUPS = "hiccups.txt" }

[cell_lines.K562.tracks]
# A new antibody
NIPBL = "NIPBL.narrowPeak"  # lot 7
RNA = { file = ["a.bw", "b.bw"], combine = "replicates" }
RAD21 = "K562_RAD21.narrowPeak"

[cell_lines.Other]
tracks = { RAD21 = "other.narrowPeak" }
"""
SAVED = entries_of(parse_study(STUDY))


def _written(entries):
    return study_text(entries, "hg19", "Mine", STUDY)


def _renamed(field, **names):
    return [replace(e, **{field: names.get(getattr(e, field), getattr(e, field))}) for e in SAVED]


def test_saving_without_a_change_changes_nothing():
    assert _written(SAVED) == STUDY


def test_renaming_a_cell_line_changes_only_its_name():
    assert _written(_renamed("cell_line", K562="My line")) == STUDY.replace("lines.K562", 'lines."My line"')
    assert _written(_renamed("cell_line", K562="k562")) == STUDY.replace("lines.K562", "lines.k562")


def test_two_cell_lines_can_swap_names():
    before, after = (
        parse_study(STUDY).cell_lines,
        parse_study(_written(_renamed("cell_line", K562="Other", Other="K562"))),
    )
    assert after.cell_lines == {"Other": before["K562"], "K562": before["Other"]}


def test_renaming_a_track_changes_only_its_name():
    expected = STUDY.replace("NIPBL =", "Scc2 =").replace('"NIPBL"', '"Scc2"').replace("RNA =", "Total =")
    assert _written(_renamed("track", NIPBL="Scc2", RNA="Total")) == expected
    assert _written(_renamed("track", RAD21="Scc1")) == STUDY.replace("RAD21 =", "Scc1 =")


def test_a_loop_file_takes_its_options_to_another_cell_line():
    lines = parse_study(_written([replace(e, cell_line="Other") if e.role == "loops" else e for e in SAVED])).cell_lines
    assert (lines["K562"].loops, lines["Other"].loops) == ([], parse_study(STUDY).cell_lines["K562"].loops)


def test_a_chain_is_set_and_taken_away_beside_the_other_options():
    for chain in ("new.chain", ""):
        entries = [replace(e, liftover=chain) if e.role == "loops" else e for e in SAVED if e.role != CHAIN]
        (loops,) = parse_study(_written(entries)).cell_lines["K562"].loops
        assert (loops.liftover, loops.min_count) == (chain or None, 3)


def test_names_match_in_any_case():
    added = [Entry("x.bed", "track", "k562", "CTCF"), Entry("y.bed", "track", "OTHER", "ctcf")]
    lines = parse_study(_written([*SAVED, *added])).cell_lines
    assert {cell: list(line.tracks)[-1] for cell, line in lines.items()} == {"K562": "CTCF", "Other": "CTCF"}


def test_sites_and_groups_that_are_spelt_in_another_case_stay():
    text = STUDY.replace('"NIPBL"', '"nipbl"').replace('NIPBL = "architectural"', 'Nipbl = "architectural"')
    saved = entries_of(parse_study(text))
    for name in ("NIPBL", "Scc2"):
        entries = [replace(e, track=name) if e.track == "NIPBL" else e for e in saved]
        spec = parse_study(study_text(entries, "hg19", "Mine", text))
        assert (spec.cell_lines["K562"].sites, group_of(spec, name)) == (name, "architectural")


def test_a_group_follows_the_name_unless_it_was_chosen():
    spec = parse_study(_written(_renamed("track", NIPBL="H3K4me3", RNA="CTCF")))
    assert (group_of(spec, "CTCF"), spec.groups) == ("architectural", {"H3K4me3": "architectural"})
    assert parse_study(_written([replace(e, group="") for e in SAVED])).groups == {}
    one_row = [replace(e, group="tf") if e.file == "other.narrowPeak" else e for e in SAVED]
    assert parse_study(_written(one_row)).groups["RAD21"] == "tf"


@pytest.mark.parametrize(
    "entries",
    [
        [*SAVED, Entry("new.narrowPeak", "track", "k562", "Rad21")],
        [*SAVED, Entry("new.bedpe", "loops", "K562")],
        _renamed("track", NIPBL="RAD21"),
        _renamed("cell_line", Other="K562"),
    ],
)
def test_files_are_never_combined_unasked(entries):
    with pytest.raises(InputError, match=r"Decide first: K562 (RAD21|loops) already has K562"):
        _written(entries)


@pytest.mark.parametrize(
    ("answer", "files"),
    [("replace", ["new"]), ("replicates", ["new", "K562_RAD21"]), ("remove", ["K562_RAD21"])],
)
def test_each_answer_to_a_clash(answer, files, tmp_path):
    entries = [Entry("new.narrowPeak", "track", "K562", "RAD21"), *SAVED]
    (clash,) = clashes(entries, SAVED)
    assert clash.answers(tmp_path) == ["replace", "replicates", "remove"]
    spec = parse_study(_written([e for e in clash.settled(entries, answer) if e.role != UNUSED]))
    assert spec.cell_lines["K562"].tracks["RAD21"].file == [f"{file}.narrowPeak" for file in files]


def test_signal_is_not_offered_as_a_replicate_of_peaks(tmp_path):
    (tmp_path / "new.bed").write_text("variableStep chrom=chr1\n100 2.5\n")
    (clash,) = clashes([*SAVED, Entry("new.bed", "track", "K562", "RAD21")], SAVED)
    assert clash.answers(tmp_path) == ["replace", "remove"]


def test_a_track_becomes_the_sites():
    assert parse_study(with_sites(STUDY, "Other", "RAD21")).cell_lines["Other"].sites == "RAD21"
    with pytest.raises(InputError, match="no track 'DNase'"):
        with_sites(STUDY, "Other", "DNase")
