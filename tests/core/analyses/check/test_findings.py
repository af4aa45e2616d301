import os

import numpy as np
import pandas as pd
import pytest
from planted import SIZES, cli, edit, keep_loops, write_planted

from loopscope.core import api
from loopscope.core.analyses.check.findings import what_was_checked
from loopscope.core.io import limits

READ = "Every file was read."


def warnings(folder):
    return [finding.warning for finding in api.check(folder) if finding.warning]


def errors(folder):
    return [finding.error for finding in api.check(folder) if finding.error]


def shift_loops(folder):
    loops = pd.read_csv(folder / "A.bedpe", sep="\t", header=None)
    loops[[1, 2, 4, 5]] += np.random.default_rng(0).integers(20_000, 90_000, (len(loops), 1))
    pd.concat([loops, loops + ["", 150_000, 150_000] * 2]).to_csv(
        folder / "A.bedpe", sep="\t", header=False, index=False
    )


def only_signal(folder):
    peaks = pd.read_csv(folder / "A_RAD21.narrowPeak", sep="\t", header=None)
    peaks[[0, 1, 2, 6]].to_csv(folder / "A.bedGraph", sep="\t", header=False, index=False)
    text = (folder / "study.toml").read_text()
    (folder / "study.toml").write_text(text[: text.index("RAD21 =")] + 'RAD21 = "A.bedGraph"\n')


def test_a_sound_study_has_no_warning_and_clean_keeps_its_check(planted):
    assert what_was_checked(api.check(planted)) == [READ, "The loops of A fit its sites."]
    assert warnings(planted) == []
    assert api.clean(planted).removed == 0
    assert what_was_checked([]) == []


def test_no_fit_is_claimed_with_the_check_off(planted):
    edit(planted, "[algorithms.rf]", "[settings]\ncheck_assembly = false\n[algorithms.rf]")
    assert what_was_checked(api.check(planted)) == [READ]
    assert warnings(planted) == ["The loops' assembly was not checked, since check_assembly is off."]


def test_no_fit_is_claimed_without_loops_or_with_too_few(planted):
    (planted / "A.bedpe").write_text((planted / "A.bedpe").read_text().splitlines()[0])
    assert what_was_checked(api.check(planted)) == [READ]
    assert "could not be confirmed" in warnings(planted)[0]
    edit(planted, 'loops = "A.bedpe"', "")
    assert what_was_checked(api.check(planted)) == [
        READ,
        "The shipped model can predict loops in A from its RAD21 peaks.",
    ]


def test_without_peak_sites_the_loops_are_tested_against_other_peaks(planted):
    edit(planted, "RAD21 =", "CTCF =")
    findings = api.check(planted)
    assert what_was_checked(findings) == [READ, "The loops of A fit its tracks."]
    assert [finding.suggested_sites for finding in findings if finding.suggested_sites] == ["CTCF"]
    shift_loops(planted)
    assert what_was_checked(api.check(planted)) == [READ]
    with pytest.raises(api.InputError, match=r"does not fit assembly.*a peak of CTCF"):
        api.build(planted, api.Plan(subsets=["all"], algorithms=["dt"], importance=False))
    assert not list(planted.glob("*.loopscope/results/Fit"))


def test_signal_confirms_right_loops_and_leaves_wrong_ones_unconfirmed(planted):
    only_signal(planted)
    assert what_was_checked(api.check(planted)) == [READ, "The loops of A fit its tracks."]
    shift_loops(planted)
    assert what_was_checked(api.check(planted)) == [READ]
    assert any("could not be confirmed" in warning and "high RAD21 signal" in warning for warning in warnings(planted))


def test_warnings_are_printed_first(planted):
    keep_loops(planted, "A", ("chr1", "chr2", "chr3", "chr4"))
    lines = cli("check", planted).stdout.splitlines()
    assert lines[0] == (
        "A: WARNING Loops were called on only 4 of 6 chromosomes. Models are neither trained nor tested on chr5, chr6."
    )
    assert lines[-2:] == [READ, "The loops of A fit its sites."]


def test_limits_are_told_before_any_training(planted, monkeypatch):
    with monkeypatch.context() as patch:
        api.check(planted)
        patch.setattr(limits, "available_memory", lambda: 10**6)
        assert ["GB of memory" in warning for warning in warnings(planted)] == [True]
    keep_loops(planted, "A", ("chr1",))
    assert any("needs data on at least two" in warning for warning in warnings(planted))


def test_names_that_differ_only_in_spelling_are_pointed_out(tmp_path):
    folder = write_planted(tmp_path, K562={}, B={})
    edit(folder, "cell_lines.B", "cell_lines.k562")
    edit(folder, 'YY1 = "K562', 'Pol-II = "K562')
    edit(folder, 'YY1 = "B', 'POLR2A = "B')
    edit(folder, 'REST = "B', 'Rest = "B_YY1.narrowPeak"\nREST = "B')
    edit(folder, "[algorithms.rf]", '[groups]\nPOLR2A = "other"\n[algorithms.rf]')
    assert [warning.split(". ")[0] for warning in warnings(folder)] == [
        "K562 and k562 differ only in case, and count as two samples",
        "REST and Rest differ only in case, and count as two tracks",
        "POLR2A is in the group other",
        "k562's POLR2A and K562's Pol-II count as different tracks",
    ]


@pytest.mark.parametrize("name", ["A.bedpe", "A_REST.narrowPeak", "same.chain"])
def test_a_deleted_input_is_an_error_although_its_results_are_stored(planted, name):
    chains = (f"chain 1 {c} {n} + 0 {n} {c} {n} + 0 {n} {c[3:]}\n{n}\n\n" for c, n in SIZES.items())
    (planted / "same.chain").write_text("".join(chains))
    edit(planted, '"A.bedpe"', '{ file = "A.bedpe", liftover = "same.chain" }')
    assert errors(planted) == []
    (planted / name).unlink()
    assert [error.split(" is not at ")[0] for error in errors(planted)] == [f"The input file {name}"]
    assert what_was_checked(api.check(planted)) == []


def test_new_content_of_the_same_size_and_time_is_reported(planted):
    def kept():
        return next(finding.report.kept for finding in api.check(planted) if finding.source == path.name)

    path = planted / "A_REST.narrowPeak"
    before = path.stat()
    assert kept() == 360
    path.write_text(path.read_text().replace("chr6", "chr9", 5))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert kept() == 355
