"""Pile-ups against a brute-force oracle and planted dots."""

import io

import numpy as np
import pandas as pd
import pytest
from dotted import BIN, dotted_matrices, loops_at
from planted import cli
from toy_maps import FORMATS, add_weights, decaying_matrix, write_matrices

from loopscope.core import api
from loopscope.core.analyses.pileup import piles

SIZES = {"chr1": 400 * BIN, "chr2": 300 * BIN}


@pytest.fixture
def assembly(tmp_path):
    path = tmp_path / "toy.chrom.sizes"
    path.write_text("".join(f"{chrom}\t{size}\n" for chrom, size in (SIZES | {"chr3": 100 * BIN}).items()))
    return path


def random_loops(rng, count=120):
    left = rng.integers(5, 200, count)
    return loops_at(rng.choice(list(SIZES), count), left, left + rng.integers(12, 90, count))


def brute_force(matrices, weights, loops, flank):
    ratios = {}
    for chrom, matrix in matrices.items():
        balanced = matrix * np.outer(weights[chrom], weights[chrom])
        ratios[chrom] = np.full(matrix.shape, np.nan)
        for distance in range(len(matrix)):
            diagonal, rows = np.diagonal(balanced, distance), np.arange(len(matrix) - distance)
            if np.nansum(diagonal) > 0:
                ratios[chrom][rows, rows + distance] = diagonal / np.nanmean(diagonal)
    outer = [offset + flank for offset in range(-flank, flank + 1) if abs(offset) > flank / 2]
    windows, corners = [], []
    for loop in loops.itertuples():
        left, right = loop.start1 // BIN, loop.start2 // BIN
        if right - left < 2 * flank + 2 or left < flank or right + flank >= len(ratios[loop.chrom]):
            continue
        window = ratios[loop.chrom][left - flank : left + flank + 1, right - flank : right + flank + 1]
        corner = window[np.ix_(outer, outer)]
        if np.isfinite(window[flank, flank]) and np.isfinite(corner).mean() >= 0.5:
            windows.append(window)
            corners.append(np.nanmean(corner))
    mean = np.nanmean(windows, axis=0)
    return mean, mean[flank, flank] / np.mean(corners), len(windows)


@pytest.mark.parametrize("flank", [2, 5, 8])
def test_it_equals_a_brute_force_oracle(tmp_path, assembly, flank, monkeypatch):
    monkeypatch.setattr(piles, "_PIXELS_AT_ONCE", 3000)
    rng = np.random.default_rng(flank)
    matrices = {chrom: decaying_matrix(rng, size // BIN) for chrom, size in SIZES.items()}
    weights = {chrom: rng.lognormal(0, 0.3, len(matrix)) for chrom, matrix in matrices.items()}
    for values in weights.values():
        values[rng.random(len(values)) < 0.15] = np.nan
    path = write_matrices(tmp_path / "map.cool", SIZES, matrices, [BIN])
    add_weights(path, "weight", np.concatenate(list(weights.values())))
    loops = loops_at(rng.choice(list(SIZES), 400), *np.sort(rng.integers(0, 300, (2, 400)), axis=0))
    found = api.pileup(path, loops, assembly, flank=flank * BIN)
    mean, enrichment, count = brute_force(matrices, weights, loops, flank)
    np.testing.assert_allclose(found, mean, rtol=1e-9)
    assert found.attrs["enrichment"] == pytest.approx(enrichment)
    assert (found.attrs["loops"], found.attrs["left_out"]) == (count, 400 - count)


def test_planted_dots_are_found_alike_in_every_format_and_nowhere_else(tmp_path, assembly):
    rng = np.random.default_rng(0)
    loops = random_loops(rng)
    matrices = dotted_matrices(rng, SIZES, loops)
    paths = [write_matrices(tmp_path / f"map.{form}", SIZES, matrices, [BIN, 5 * BIN]) for form in FORMATS]
    first, *others = (api.pileup(path, loops, assembly) for path in paths)
    for other in others:
        pd.testing.assert_frame_equal(first, other)
        assert first.attrs == other.attrs
    assert 3.5 < first.attrs["low"] < 4 < first.attrs["high"] < 4.5
    elsewhere = api.pileup(paths[0], random_loops(rng, 600), assembly).attrs
    assert 0.9 < elsewhere["low"] < 1 < elsewhere["high"] < 1.1


def test_rich_anchors_without_dots_explain_their_own_enrichment(tmp_path, assembly):
    rng = np.random.default_rng(0)
    richness = np.ones(400)
    richness[13::17] = 2
    sites = np.flatnonzero(richness > 1)[:-1]
    path = write_matrices(
        tmp_path / "map.cool", {"chr1": 400 * BIN}, {"chr1": decaying_matrix(rng, 400, richness, 2000)}, [BIN]
    )
    found = api.pileup(path, loops_at("chr1", np.r_[sites[:-1], sites[:-2]], np.r_[sites[1:], sites[2:]]), assembly)
    assert found.attrs["by_anchors"] == pytest.approx(4, rel=0.1)
    assert found.attrs["enrichment"] == pytest.approx(found.attrs["by_anchors"], rel=0.15)


@pytest.fixture
def gapped(tmp_path):
    matrix = decaying_matrix(np.random.default_rng(0), 400)
    matrix[200] = matrix[:, 200] = 0
    return write_matrices(tmp_path / "map.cool", {"chr1": 400 * BIN}, {"chr1": matrix}, [BIN])


def test_loops_that_are_left_out_are_counted_by_reason(gapped, assembly):
    left, right = zip((5, 17), (380, 394), (50, 61), (4, 50), (350, 395), (200, 250), (10, 50), strict=True)
    found = api.pileup(gapped, loops_at(["chr1"] * 6 + ["chr3"], left, right), assembly)
    assert (
        "kept 2, dropped 1 on chromosomes that the map lacks; 1 too near the diagonal; 2 too near a chromosome's end; "
        "1 on masked or empty bins"
    ) in found.attrs["summary"]
    assert np.isnan(found.attrs["low"]) and "too few data for an interval" in found.attrs["summary"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"resolution": 10 * BIN}, "too coarse for these loops.*must span 1,200,000 bp"),
        ({"resolution": 15_000}, "has bins of 10,000 bp"),
        ({"flank": BIN}, "flank must be from 20,000"),
    ],
)
def test_settings_that_cannot_work_get_a_message(gapped, assembly, options, message):
    with pytest.raises(api.InputError, match=message):
        api.pileup(gapped, loops_at("chr1", [100], [150]), assembly, **options)


def test_the_command_writes_the_matrix_and_the_summary(gapped, assembly, tmp_path):
    loops = loops_at("chr1", np.arange(10, 340, 7), np.arange(40, 370, 7))
    loops.insert(3, "chrom2", "chr1")
    loops.to_csv(tmp_path / "loops.bedpe", sep="\t", header=False, index=False)
    done = cli("pileup", gapped, tmp_path / "loops.bedpe", "--assembly", assembly, "--summary", tmp_path / "sum.tsv")
    expected = api.pileup(gapped, loops, assembly)
    matrix = pd.read_csv(io.StringIO(done.stdout), sep="\t", index_col="offset")
    assert list(matrix.index) == list(map(int, matrix.columns)) == list(range(-50_000, 50_001, BIN))
    np.testing.assert_allclose(matrix, expected, rtol=1e-5)
    summary = pd.read_csv(tmp_path / "sum.tsv", sep="\t").iloc[0]
    assert summary["enrichment"] == pytest.approx(expected.attrs["enrichment"], rel=1e-5)
    assert f"Central enrichment: {summary['enrichment']:.2f}" in done.stderr
