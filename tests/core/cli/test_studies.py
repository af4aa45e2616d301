from planted import cli, edit

from loopscope.core import api


def test_init_then_check(planted):
    (planted / "study.toml").unlink()
    assert cli("init", planted).returncode == 0
    (line,) = api.Study(planted).spec.cell_lines.values()
    assert (list(line.tracks), line.loops[0].file) == (["RAD21", "REST", "YY1"], "A.bedpe")
    assert "exists" in cli("init", planted).stderr
    (planted / "A_REST.narrowPeak").write_text("<html>")
    done = cli("check", planted)
    assert done.returncode == 1
    assert "A_REST.narrowPeak, line 1: this is a web page" in done.stdout
    assert "A_YY1.narrowPeak: narrowPeak, kept 360" in done.stdout


def test_metrics_command(planted):
    assert (
        cli("build", planted, "--subset", "tf", "--algorithm", "dt", "--algorithm", "mlp", "--no-importance").returncode
        == 0
    )
    header, *rows = (line.split("\t") for line in cli("metrics", planted / "study.toml").stdout.splitlines())
    assert " ".join(header[:10]) == "protocol cell_line subset algorithm accuracy precision recall f1 auroc auprc"
    assert [["strict", "A", "tf", name] in [row[:4] for row in rows] for name in ("dt", "mlp", "svm")] == [
        True,
        True,
        False,
    ]
    edit(planted, "simulated", "simulate")
    assert (
        cli("metrics", planted).stderr
        == "Error: study.toml: top level: unknown key 'simulate'. Did you mean 'simulated'?\n"
    )
