"""Which result shows, and which goes into a new one."""

import shutil
import zipfile
from importlib import metadata
from pathlib import Path

import pandas as pd
import pytest
import xgboost
from building import QUICK, numbers
from every_kind import RELEASED, remove_inputs
from planted import FILES

from loopscope.core import api
from loopscope.core.analyses.balanced.fits import Fit
from loopscope.core.analyses.expression.analysis import expression_table
from loopscope.core.analyses.reachable import reachable_tasks
from loopscope.core.engine.archive import Archive
from loopscope.core.engine.parts import NumberedParts, OptionalPart, Part
from loopscope.core.features.subsets import saved_subsets
from loopscope.core.io import limits
from loopscope.core.pairs import candidates
from loopscope.core.pairs.candidates import Candidates
from loopscope.core.pairs.sample import Sample
from loopscope.core.pairs.sites import Sites


def test_an_input_that_changes_under_a_build_stores_nothing_stale(planted):
    study = api.Study(planted)
    study.results.keys.of(Fit("A"))
    (planted / "A_YY1.narrowPeak").write_text("chr1\t5\t500\n")
    with pytest.raises(api.InputError, match=r"A_YY1\.narrowPeak changed"):
        study.run(Fit("A"))
    assert not list(planted.rglob("*.zip"))


def test_a_job_that_cannot_fit_is_refused_with_the_remedy(planted, monkeypatch):
    monkeypatch.setattr(limits, "available_memory", lambda: 10**6)
    with pytest.raises(api.InputError, match=r"needs about.*max_loops"):
        api.Study(planted).run(Fit("A"))


def test_format_1_still_opens_whole(tmp_path):
    folder = shutil.copytree(FILES / "format-1", tmp_path / "old")
    stored = pd.read_csv(folder / "metrics.tsv", sep="\t")
    pd.testing.assert_frame_equal(api.metrics(folder)[list(stored)[:10]], stored.iloc[:, :10], rtol=1e-5)
    assert list(saved_subsets(api.Study(folder))) == ["mine"]
    assert set(api.metrics(folder)["method"]) == {"earlier"}
    assert api.importance(folder, "A", "mine").sum(axis=1).idxmax() == "REST"
    plan = api.Plan(subsets=["mine"], algorithms=["xgboost"])
    assert api.build(folder, plan) > 0
    assert api.metrics(folder)["method"].tolist() == ["current"] * len(stored)
    assert api.build(folder, plan) == 0
    assert api.importance(folder, "A", "mine").sum(axis=1).idxmax() == "REST"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def printed(name):
    return pd.read_csv(RELEASED / f"released/{name}.tsv", sep="\t")


def declared_parts(result):
    return {name: part for kind in type(result).__mro__ for name, part in vars(kind).items()}


def test_every_released_file_is_found_and_every_part_reads(released):
    study = api.Study(released, read_only=True)
    found = {}
    for task in set(reachable_tasks(study)):
        if study.stored(task):
            found |= {each: study.stored(each) for each in (task, *study.results.keys.beneath(task))}
    results = [result for result in found.values() if result]
    assert {result.path for result in results} == set(study.store.result_files())
    for result in results:
        assert result.earlier
        with zipfile.ZipFile(result.path) as archive:
            stored = [Path(name).stem for name in archive.namelist()]
        for name, part in declared_parts(result).items():
            if isinstance(part, Part) or (isinstance(part, OptionalPart) and name in stored):
                assert getattr(result, name) is not None, (result.path, name)
            elif isinstance(part, NumberedParts):
                for suffix in (each.removeprefix(name) for each in stored if each.startswith(name)):
                    assert getattr(result, name)(suffix) is not None


@pytest.mark.parametrize("read_only", [False, True])
def test_released_tables_show_as_they_were_printed(released, read_only):
    before, study = contents(released), api.Study(released, read_only=read_only)
    tables = {
        "metrics": api.metrics(study),
        "transfer": api.metrics(study, transfer=True),
        "expression": expression_table(study),
    }
    for name, table in tables.items():
        expected = printed(name)
        pd.testing.assert_frame_equal(table[list(expected)], expected, rtol=1e-12)
        assert set(table["method"]) == {"earlier"}
    if read_only:
        assert contents(released) == before


def test_released_predictions_show_without_the_input_files(released, caplog):
    remove_inputs(released)
    expected, found = printed("predictions"), api.predict(released, "B").astype({"chrom": str})
    pd.testing.assert_frame_equal(found[list(expected)], expected, check_dtype=False, rtol=1e-5)
    assert "from an earlier method" in caplog.text


def test_a_build_replaces_results_one_by_one_and_uses_no_earlier_one(released, monkeypatch):
    study, old = api.Study(released), set(released.rglob("*.zip"))
    read, parts_read = Archive.read, set()

    def methods():
        return api.metrics(released).set_index(["protocol", "cell_line", "subset", "algorithm"])["method"]

    def noting(archive, name):
        parts_read.add(archive.path)
        return read(archive, name)

    monkeypatch.setattr(Fit, "memory", lambda fit, study: 0)  # an estimate may count an earlier result's rows
    rows, replaced = methods().index, []
    for algorithm in ("dt", "xgboost"):
        with monkeypatch.context() as patch:
            patch.setattr(Archive, "read", noting)
            result = study.run(Fit("A", algorithm=algorithm))
        replaced.append(("strict", "A", "all", algorithm))
        now = methods()
        assert now.index.equals(rows)
        assert now.index[now == "current"].tolist() == replaced
        assert not set(result.record["made_from"].values()) & {path.stem for path in old}
    assert parts_read and not parts_read & old


def test_a_raised_version_keeps_results_showing_and_a_changed_input_hides_them(planted, monkeypatch):
    api.build(planted, QUICK)
    before = numbers(planted)
    assert set(before["method"]) == {"current"}
    monkeypatch.setattr(Sites, "version", Sites.version + 1)
    pd.testing.assert_frame_equal(numbers(planted), before.assign(method="earlier"))
    peaks = planted / "A_RAD21.narrowPeak"
    original = peaks.read_text()
    peaks.write_text(original.partition("\n")[2])
    assert api.metrics(planted).empty
    peaks.write_text(original)
    assert api.build(planted, QUICK) > 0
    pd.testing.assert_frame_equal(numbers(planted), before)


def rebuild_candidates(folder, monkeypatch):
    """By a new method, which leaves out the first pair and so moves every row."""
    all_pairs = candidates.all_pairs
    monkeypatch.setattr(candidates, "all_pairs", lambda *given: all_pairs(*given)[1:].reset_index(drop=True))
    monkeypatch.setattr(Candidates, "version", Candidates.version + 1)
    study = api.Study(folder)
    return study, study.run(Candidates("A"))


@pytest.mark.parametrize("stored_format", [1, 2])
def test_an_earlier_result_is_paired_with_its_own_rows(released, monkeypatch, stored_format):
    study = api.Study(released)
    if stored_format == 2:
        study.run(Sample("A"))
    original = study.stored(Candidates("A"))
    study, rebuilt = rebuild_candidates(released, monkeypatch)
    sample = study.stored(Sample("A"))
    basis = study.results.basis(sample, Candidates("A"))
    assert (sample.earlier, basis.earlier, basis.path) == (True, True, original.path)
    anchors, rows = sample.pairs[["left", "right"]].to_numpy(), sample.pairs["candidate"]
    assert (basis.pairs.loc[rows, ["left", "right"]].to_numpy() == anchors).all()
    assert len(rebuilt.pairs) == len(basis.pairs) - 1
    assert study.results.basis(study.run(Sample("A")), Candidates("A")).path == rebuilt.path


def test_a_result_records_its_task_methods_and_libraries(planted):
    record = api.Study(planted).run(Sites("A")).record
    assert (record["task"], record["methods"]) == ({"cell": "A"}, {"Sites": Sites.version})
    for name in ("loopscope", "numpy", "pandas", "scikit-learn"):
        assert record["libraries"][name] == metadata.version(name)
    assert xgboost.__version__ in [version for name, version in record["libraries"].items() if "xgboost" in name]


def test_running_out_of_memory_names_the_step(planted, monkeypatch):
    monkeypatch.setattr(Sites, "compute", lambda *_: bytearray(2**60))
    with pytest.raises(api.InputError, match=f"ran out of memory .{Sites('A').describe()}"):
        api.Study(planted).run(Sites("A"))


def test_no_step_starts_close_to_a_ulimit(planted, monkeypatch):
    monkeypatch.setattr("loopscope.core.io.memory._free_under_ulimit", lambda: [10**8])
    with pytest.raises(api.InputError, match="ran out of memory"):
        api.Study(planted).run(Sites("A"))
