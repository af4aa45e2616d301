from planted import cli, edit


def test_command(simulated_copy):
    edit(simulated_copy, "[cell_lines.SimB]\n", '[cell_lines.SimB]\nexpression_column = "absent"\n')
    done = cli("expression", simulated_copy)
    header, *rows = (line.split("\t") for line in done.stdout.splitlines())
    assert header[:6] == ["cell_line", "trained_on", "subset", "model", "pearson", "rmse"], done.stderr
    assert [row[3] for row in rows if row[2] == "all"] == ["two-step", "xgboost", "loops", "loops-control"]
    assert {row[header.index("data")] for row in rows} == {"simulated"}
