from planted import cli


def test_plot_writes_a_pdf_for_each_locus(planted):
    folder = planted / "figures"
    options = ["--cell-line", "a", "--track", "YY1", "--colour", "YY1=0072B2", "--height", "YY1=40"]
    done = cli("plot", planted, "chr1:1M-2M", "chr2", *options, "--lane", planted / "A.bedpe", "-o", folder)
    assert done.returncode == 0, done.stderr
    assert {path.name: path.read_bytes()[:4] for path in folder.iterdir()} == {
        "chr1_1000001-2000000.pdf": b"%PDF",
        "chr2.pdf": b"%PDF",
    }
    done = cli("plot", planted, "chr1", "--colour", "blue", "-o", folder)
    assert done.returncode == 1
    assert done.stderr == "Error: 'blue' must name a track and a value, as in --colour CTCF=0072B2.\n"
