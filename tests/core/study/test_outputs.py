"""No output replaces what a study is made of."""

import pytest
from planted import add_expression
from typer.testing import CliRunner

from loopscope.core import api
from loopscope.core.cli import app
from loopscope.core.study.outputs import check_output


@pytest.mark.parametrize("link", [None, "symlink_to", "hardlink_to"])
@pytest.mark.parametrize("name", ["study.toml", "A.bedpe", "toy.chrom.sizes"])
def test_the_study_file_and_inputs_are_refused_also_through_links(planted, tmp_path, name, link):
    path = planted / name
    if link:
        path = tmp_path / "link"
        getattr(path, link)(planted / name)
    with pytest.raises(api.InputError, match="one of the inputs"):
        check_output(path, [planted])


def test_the_store_is_refused_wherever_it_lies(planted, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    (planted / "study.loopscope").symlink_to(scratch)
    for path in (planted / "study.loopscope/subsets.json", scratch / "results/new"):
        with pytest.raises(api.InputError, match="stored results"):
            check_output(path, [planted / "study.toml"])


def test_a_link_in_the_study_is_not_written_through(planted, tmp_path):
    (planted / "loopscope-export").symlink_to(tmp_path)
    with pytest.raises(api.InputError, match="symbolic link"):
        check_output(planted / "loopscope-export/report.html", [planted])


@pytest.mark.parametrize(
    "command",
    [
        "metrics . -o study.toml",
        "expression . -o levels.csv",
        "variants . genes.bed --cell-line A -o A.bedpe",
        "predict . --cell-line A -o A_YY1.narrowPeak",
        "loops A.bedpe --assembly toy.chrom.sizes -o study.toml",
        "loops A.bedpe --assembly toy.chrom.sizes -o study.loopscope/format.json",
        "bin A_REST.narrowPeak A.bedpe --assembly toy.chrom.sizes -o A_YY1.narrowPeak",
        "compare . A B -o study.toml",
        "sequence . -o study.toml",
        "export . -o study.loopscope",
        "train-model . study.loopscope/results",
    ],
)
def test_every_command_is_guarded_before_it_works(planted, monkeypatch, command):
    monkeypatch.chdir(add_expression(planted, A=["H3K4me3"]))
    before = {path: path.read_bytes() for path in planted.glob("*.*")}
    error = CliRunner().invoke(app, command).exception
    assert isinstance(error, api.InputError) and "Write" in str(error)
    assert {path: path.read_bytes() for path in before} == before
    assert not list(planted.glob("study.loopscope/results/*/*.zip"))


def test_other_files_in_the_study_may_be_written_and_replaced(planted):
    (planted / "metrics.tsv").write_text("old")
    assert CliRunner().invoke(app, ["metrics", str(planted), "-o", str(planted / "metrics.tsv")]).exit_code == 0
    assert (planted / "metrics.tsv").read_text() != "old"
