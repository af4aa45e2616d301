import io
import logging

import pandas as pd
import pytest
from bacterium import write_bacterium
from motif_study import planted_sites, write_motif_study
from planted import cli, edit

from loopscope.core import api
from loopscope.core.analyses.plan import stages
from loopscope.core.analyses.sequence import analysis
from loopscope.core.analyses.sequence.analysis import Choice, sequence_table
from loopscope.core.analyses.sequence.binding import BindingFit, MotifBaseline
from loopscope.core.engine.progress import quiet
from loopscope.core.study import shape_tables
from loopscope.dashboard.export.report import export_study

QUICK = {"negatives": "genomic", "models": "glmnet"}


def test_a_bacterium_is_checked_built_modelled_cleaned_and_exported(tmp_path):
    study = write_bacterium(tmp_path / "study", genes=False)
    findings = api.check(study)
    assert not [finding.error for finding in findings if finding.error]
    assert any("loopscope sequence" in (finding.warning or "") for finding in findings)
    api.build(study, api.Plan(cell_lines=["wild"]))

    done = cli(
        "sequence", study.folder, "--track", "gcra", "--track", "Rare", "--model", "glmnet", "--features", "4-mers"
    )
    assert done.returncode == 0, done.stderr
    table = pd.read_csv(io.StringIO(done.stdout), sep="\t")
    assert list(table)[:7] == ["cell_line", "target", "negatives", "model", "features", "auroc", "auprc"]
    assert table[["target", "negatives"]].to_numpy().tolist() == [["GcrA", "genomic"], ["GcrA", "shuffled"]]
    assert "Wild Rare has no model" in done.stderr and "GC alone" in done.stderr

    assert api.clean(study).removed == 0
    export_study(study.path, tmp_path / "out", "strict", False, quiet)
    exported = pd.read_csv(next((tmp_path / "out/tables").glob("summary-sequence.[ct]sv")), sep=None, engine="python")
    assert exported["auroc"].tolist() == pytest.approx(table["auroc"].tolist(), abs=1e-4)
    edit(study.folder, "[cell_lines", "[settings]\nseed = 1\n[cell_lines")
    assert api.clean(study).removed and sequence_table(api.Study(study.folder)).empty


def test_what_cannot_be_chosen_says_what_can(tmp_path):
    study = write_bacterium(tmp_path)
    for options, message in (
        ({"tracks": "loops"}, "Choose from GcrA, Rare"),
        ({"models": "svm"}, "motif, glmnet, rf, cnn"),
        ({"features": "3-mers"}, "1-mers, 2-mers"),
        ({"negatives": "distance"}, "genomic, shuffled"),
    ):
        with pytest.raises(api.InputError, match=message):
            api.sequence(study, **options)
    edit(tmp_path, 'genome = "bug.fa"', "")
    with pytest.raises(api.InputError, match='genome = "FILE"'):
        api.sequence(tmp_path)
    with pytest.raises(api.InputError, match='genome = "FILE"'):
        api.build(tmp_path, api.Plan(extras=["sequence"]))


def test_without_the_shape_tables_the_kmers_are_still_modelled(tmp_path, monkeypatch, caplog, ucsc):
    monkeypatch.delenv(shape_tables.FOLDER_VARIABLE)
    monkeypatch.setattr(shape_tables, "SOURCE", f"{ucsc.address}/nothing")
    with caplog.at_level(logging.WARNING):
        table = api.sequence(write_bacterium(tmp_path), features=["2-mers", "MGW"], **QUICK)
    assert table["features"].tolist() == ["2-mers"] and "shape models are left out" in caplog.text


def test_without_pytorch_the_rest_is_built_and_the_install_command_is_given(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(analysis, "has_torch", lambda: False)
    with caplog.at_level(logging.WARNING):
        table = api.sequence(write_bacterium(tmp_path), negatives="genomic", models=["glmnet", "cnn"], features="Roll")
    assert table["model"].tolist() == ["glmnet"] and 'pip install ".[deep]"' in caplog.text


def test_the_ctcf_motif_is_a_default_baseline_only_where_it_means_something(tmp_path):
    def baselines(study, **options):
        return {task.track for task in Choice(**options).tasks(study) if isinstance(task, MotifBaseline)}

    bacterium = write_bacterium(tmp_path / "bacterium")
    assert baselines(bacterium) == set() and baselines(bacterium, models=["motif"]) == {"GcrA"}
    assert baselines(write_motif_study(tmp_path / "mammal", planted_sites())) == {"CTCF", "RAD21"}


def test_the_background_build_leaves_forests_and_networks_to_be_asked_for(tmp_path):
    study = write_bacterium(tmp_path)
    every = set(Choice().tasks(study))
    assert every <= set(api.Plan(extras=["sequence"]).tasks(study))
    in_background = every & {task for plan in stages(study).values() for task in plan.tasks(study)}
    assert in_background == {task for task in every if isinstance(task, BindingFit) and task.model == "glmnet"} != set()


def test_a_peak_file_of_sites_is_modelled_like_a_track(tmp_path):
    as_track = api.sequence(write_bacterium(tmp_path), features="2-mers", **QUICK)
    edit(tmp_path, 'GcrA = "GcrA.narrowPeak"\n', "")
    edit(tmp_path, "[cell_lines", '[cell_lines.Wild]\nsites = "GcrA.narrowPeak"\n[cell_lines')
    as_sites = api.sequence(tmp_path, features="2-mers", **QUICK)
    pd.testing.assert_frame_equal(as_sites, as_track.assign(target="sites"))
