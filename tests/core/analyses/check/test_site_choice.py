import pandas as pd
from planted import SIZES, edit, write_peaks

from loopscope.core import api
from loopscope.core.analyses.check.site_choice import SiteComparison, best_sites
from loopscope.core.io import limits
from loopscope.core.pairs.candidates import Candidates


def recommended(findings):
    tables = {finding.role: finding.site_table for finding in findings if finding.site_table is not None}
    return {cell: table["Track"][table["Note"].str.contains("recommended")].item() for cell, table in tables.items()}


def test_sites_that_lose_most_loops_get_a_better_track_but_not_one_that_covers_the_genome(planted, monkeypatch):
    lines = (planted / "A_RAD21.narrowPeak").read_text().splitlines(keepends=True)
    (planted / "A_RAD21.narrowPeak").write_text("".join(lines[::2]))
    everywhere = pd.DataFrame([(c, at) for c in SIZES for at in range(1000, 5_350_000, 4900)], columns=["chrom", "at"])
    write_peaks(planted / "broad.narrowPeak", everywhere, 1.0)
    edit(planted, 'YY1 = "A_YY1', 'H3K27me3 = "broad')
    loops = len((planted / "A.bedpe").read_text().splitlines())
    (finding,) = (finding for finding in api.check(planted) if finding.suggested_sites)
    assert (finding.role, finding.suggested_sites) == ("A", "REST")
    assert f"of {loops} loops" in finding.warning and f"would keep {loops} loops" in finding.warning

    tracks = api.Study(planted).stored(SiteComparison("A")).tracks
    edit(planted, 'loops = "A.bedpe"', 'loops = "A.bedpe"\nsites = "rest"')
    assert not any(finding.warning for finding in api.check(planted))
    pairs = api.Study(planted).run(Candidates("A")).pairs
    assert tracks.set_index("track").loc["REST", ["candidates", "loops_kept"]].tolist() == [len(pairs), loops]
    monkeypatch.setattr(limits, "MAX_CANDIDATES", len(pairs) - 1)
    assert best_sites(tracks) == "RAD21"


def test_dnase_is_recommended_for_real_polymerase_loops(real, tmp_path):
    loops = [str(real / f"loops/K562/POLR2A_ChIAPET_mango_rep{n}.bedpe") for n in (1, 2)]
    tracks = "".join(f'{path.name.split(".")[0]} = "{path}"\n' for path in (real / "peaks/K562").glob("*.gz"))
    (tmp_path / "study.toml").write_text(
        f'assembly = "hg19"\n[cell_lines.K562]\nloops = {loops}\n[cell_lines.K562.tracks]\n{tracks}'
    )
    findings = api.check(tmp_path)
    assert recommended(findings) == {"K562": "DNase"}
    warning = next(finding.warning for finding in findings if finding.suggested_sites)
    assert "keep only 4,344 of 22,854" in warning and "would keep 21,403" in warning


def test_rad21_stays_recommended_for_the_encode_example(encode):
    findings = api.check(encode)
    assert recommended(findings) == {"GM12878": "RAD21", "K562": "RAD21"}
    assert not any(finding.suggested_sites for finding in findings)
