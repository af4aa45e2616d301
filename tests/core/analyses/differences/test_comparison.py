"""A treatment against its control, through `compare`."""

import io

import numpy as np
import pandas as pd
import pytest
from planted import cli, edit
from treated import HEIGHTS, SITES, noisy, touching, write_samples

from loopscope.core import api
from loopscope.core.analyses.differences.comparison import Comparison
from loopscope.core.analyses.differences.scales import parse_scales

COLUMNS = ["chrom", "left", "right", "score_a", "score_b", "change", "status", "reason", "genes"]
STRONG, EVERY_TENTH = np.quantile(HEIGHTS, 0.7) < HEIGHTS, np.arange(len(HEIGHTS)) % 10 == 0
WEAKENED, REMOVED = STRONG & EVERY_TENTH, STRONG & np.roll(EVERY_TENTH, 5)
TREATED = np.select([WEAKENED, REMOVED], [HEIGHTS / 12, 0], HEIGHTS)
CUT = np.quantile(HEIGHTS, 0.7) > HEIGHTS


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    samples = {"Control": HEIGHTS, "Copy": HEIGHTS, "Deep": 40 * HEIGHTS, "Short": np.where(CUT, 0, HEIGHTS)}
    samples |= {"Partial": np.where(SITES["chrom"] == "chr1", HEIGHTS, 0)}
    samples |= {"Treated": 3 * TREATED, "Last": HEIGHTS}
    samples |= {"Noisy": noisy(HEIGHTS, 0.35, 1, 3), "Again": noisy(HEIGHTS, 0.35, 2, 3)}
    samples |= {"NoisyTreated": noisy(TREATED, 0.35, 3, 3)}
    return api.Study(write_samples(tmp_path_factory.mktemp("treated"), **samples))


def compare(study, first, second, scale=None, **options):
    return api.compare(study, first, second, scale, confidence="low", jobs=1, **options)


@pytest.mark.parametrize("second", ["Copy", "Deep"])
def test_a_copy_at_any_depth_keeps_the_loops_and_scores_of_predict(study, second):
    loops = compare(study, "Control", second)
    calls = api.predict(study, "Control", confidence="low", jobs=1).query("called")
    assert list(loops)[: len(COLUMNS)] == COLUMNS and len(loops) > 100
    assert set(loops["status"]) == {"kept"} and set(loops["reason"]) == {""}
    if second == "Copy":
        assert loops[["left", "right"]].values.tolist() == calls[["left", "right"]].values.tolist()
        np.testing.assert_allclose(loops[["score_a", "score_b"]].T, [calls["score"]] * 2, atol=1e-5)
    assert "cannot be told from sequencing depth" in loops.attrs["summary"]
    assert "no replicates of CTCF" in loops.attrs["summary"]


def test_loops_beyond_a_short_lists_reach_are_unclear(study):
    loops = compare(study, "Control", "Short")
    beyond = touching(loops, CUT)
    assert beyond.sum() > 20 and loops["status"].tolist() == np.where(beyond, "unclear", "kept").tolist()
    assert set(loops["reason"][beyond]) == {"An anchor beyond the peak list's reach in Short"}


def test_a_chromosome_that_one_file_leaves_out_loses_no_loop(study):
    statuses = compare(study, "Control", "Partial").groupby("chrom")["status"].agg(set)
    assert statuses.to_dict() == {"chr1": {"kept"}, "chr2": {"unclear"}}


@pytest.mark.parametrize(("control", "treated"), [("Control", "Treated"), ("Noisy", "NoisyTreated")])
def test_planted_losses_are_found_with_their_reason(study, control, treated):
    loops = compare(study, control, treated)
    lost = loops["status"] == "lost"
    for sites, reason in ((WEAKENED & ~REMOVED, "A weaker"), (REMOVED, "No site")):
        hit = touching(loops, sites)
        assert hit.sum() > 10 and lost[hit].mean() > 0.85
        assert loops["reason"][hit & lost].str.startswith(reason).mean() > 0.8
    assert lost[~touching(loops, WEAKENED | REMOVED)].mean() < 0.02
    assert (loops["score_a"][lost] >= 2 * loops["score_b"][lost]).all()


def test_noisy_replicates_of_one_sample_cross_the_threshold_but_lose_nothing(study):
    loops = compare(study, "Noisy", "Again")
    assert set(loops["status"]) == {"kept", "unclear"}
    assert loops["reason"].str.startswith("A drop within noise").sum() > 5
    assert "replicates (3 in Noisy, 3 in Again)" in loops.attrs["summary"]


@pytest.mark.parametrize("control", ["Control", "Last"])  # listed before the treatment, and after it
@pytest.mark.parametrize("factor", [1, 0.5])
def test_the_other_way_round_is_the_mirror_image(study, control, factor):
    forth = compare(study, "Control", "Treated", {"CTCF": factor})
    back = compare(study, "Treated", control, {"ctcf": 1 / factor})
    assert back["status"].replace({"lost": "gained", "gained": "lost"}).tolist() == forth["status"].tolist()
    assert back["reason"].str.replace(control, "Control").tolist() == forth["reason"].tolist()
    np.testing.assert_allclose(back[["score_b", "score_a"]], forth[["score_a", "score_b"]], atol=1e-6)
    np.testing.assert_allclose(back["change"], -forth["change"], atol=1e-6)
    assert (back["status"] == "gained").sum() > 20


def test_a_greater_depletion_loses_more(study):
    tables = [compare(study, "Control", "Copy", {"CTCF": factor}) for factor in (0.95, 0.5, 0.1)]
    slight, half, tenth = ((loops["status"] == "lost").mean() for loops in tables)
    assert slight < 0.02 < half < tenth and tenth > 0.8
    assert set(tables[-1].query("status == 'lost'")["reason"]) == {"Less binding overall in Copy"}
    assert "cannot be told" not in tables[-1].attrs["summary"]


def test_the_study_file_gives_scales_that_an_option_replaces(tmp_path):
    folder = write_samples(tmp_path, A=HEIGHTS, B=HEIGHTS, C=HEIGHTS)
    for cell, amount in (("B", 0.1), ("C", 0.5)):
        edit(folder, f'"{cell}_0.narrowPeak"]', f'"{cell}_0.narrowPeak"], scale = {amount}')
    study = api.Study(folder)
    assert [Comparison.of(study, *cells).scales["CTCF"] for cells in ("AB", "BA", "CB")] == [0.1, 10, 0.2]
    assert Comparison.of(study, "B", "A").task in api.Plan(extras=["differences"]).tasks(study)
    assert Comparison.of(study, "A", "B", {"CTCF": 1}).task.scales == ()


@pytest.mark.parametrize(
    ("second", "scales", "message"),
    [
        ("control", [], "two different"),
        ("Copy", ["RAD21=0.1"], "rests on CTCF alone"),
        ("Copy", ["0.1"], "as TRACK=X"),
        ("Copy", ["CTCF=1", "ctcf=2"], "each track once"),
        *(("Copy", [f"CTCF={text}"], "must be a number") for text in ("0", "-1", "nan", "inf", "10%", "")),
    ],
)
def test_a_wrong_request_is_explained(study, second, scales, message):
    with pytest.raises(api.InputError, match=message):
        compare(study, "Control", second, parse_scales(scales))


def test_the_genes_match_a_count_over_the_loops(study):
    loops, genes = (compare(study, "Control", "Treated", by_gene=by_gene) for by_gene in (False, True))
    site = SITES["at"][genes["gene"].str[1:].astype(int)].to_numpy()[:, None]
    same = genes["chrom"].to_numpy(str)[:, None] == loops["chrom"].to_numpy(str)
    left, right = loops["left"].to_numpy(), loops["right"].to_numpy()
    at_start, around = same & ((left == site) | (right == site)), same & (left < site) & (site < right)
    for status in ("lost", "gained", "kept", "unclear"):
        has = (loops["status"] == status).to_numpy()
        assert genes[status].tolist() == (at_start & has).sum(axis=1).tolist()
        assert genes[f"{status}_around"].tolist() == (around & has).sum(axis=1).tolist()
    changes = loops["change"].where(loops["status"].isin(["lost", "gained"]), 0)
    np.testing.assert_allclose(genes["change"], at_start @ changes, atol=1e-5)
    assert at_start.sum() == 2 * len(loops) and (genes["lost"] + genes["gained"]).is_monotonic_decreasing
    assert loops["genes"].str.match(r"left: G\d+; right: G\d+").all()


def test_the_command_prints_the_table_and_its_limits(study):
    expected = compare(study, "Control", "Copy", {"CTCF": 0.5})
    done = cli("compare", study.folder, "Control", "Copy", "--scale", "CTCF=0.5", "--confidence", "low")
    assert pd.read_csv(io.StringIO(done.stdout), sep="\t")["status"].tolist() == expected["status"].tolist()
    assert expected.attrs["summary"] in done.stderr


def test_a_real_list_cut_short_loses_few_loops_and_a_tenfold_depletion_most(real, tmp_path):
    """The list is cut over the whole genome; four chromosomes of it keep the test quick."""
    peaks = {
        track: pd.read_csv(real / f"peaks/GM12878/{track}.narrowPeak.gz", sep="\t", header=None)
        for track in ("RAD21", "CTCF")
    }
    for name, rows in (peaks | {"short": peaks["RAD21"].nlargest(20_000, 6)}).items():
        rows = rows[rows[0].isin(["chr5", "chr10", "chr15", "chr20"])]
        rows.to_csv(tmp_path / f"{name}.narrowPeak", sep="\t", header=False, index=False)
    lines = (
        f'[cell_lines.{cell}.tracks]\nRAD21 = "{name}.narrowPeak"\nCTCF = "CTCF.narrowPeak"\n'
        for cell, name in (("Whole", "RAD21"), ("Short", "short"))
    )
    (tmp_path / "study.toml").write_text('assembly = "hg19"\n' + "".join(lines))
    shortened, depleted = (api.compare(tmp_path, "Whole", "Short", scale, jobs=1) for scale in ({}, {"RAD21": 0.1}))
    assert len(shortened) > 500 and shortened["status"].isin(["lost", "gained"]).mean() < 0.05
    assert (shortened["status"] == "kept").mean() > 0.5
    assert (depleted["status"] == "lost").mean() > 0.5
