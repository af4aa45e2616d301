import gzip

import h5py
import numpy as np
import pytest
from toy_maps import FORMATS, add_weights, decaying_matrix, write_matrices

from loopscope.core.errors import InputError
from loopscope.core.genome.assembly import Assembly
from loopscope.core.io import contacts
from loopscope.core.io.chrom_sizes import read_assembly
from loopscope.core.io.contacts import OUR_BALANCING, ContactMap, check_contacts

SIZES = {"1": 20_500, "2": 100_500, "3": 5000}  # the map has no contacts on 3
ASSEMBLY = Assembly("toy", {**{f"chr{name}": size for name, size in SIZES.items()}, "chr4": 9000})
BINS, GAP = 101, 40
BIASES = np.random.default_rng(0).uniform(0.5, 2, BINS) * (np.arange(BINS) != GAP)
MATRIX = decaying_matrix(np.random.default_rng(1), BINS, BIASES)


def write(path):
    return write_matrices(path, SIZES, {"1": np.ones((21, 21), int), "2": MATRIX}, [1000, 2000])


@pytest.fixture(scope="module")
def maps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    return {suffix: ContactMap(write(folder / f"toy.{suffix}"), ASSEMBLY) for suffix in FORMATS}


def pooled(matrix, factor):
    sums = np.zeros((-(-BINS // factor),) * 2)
    for row, column in zip(*np.triu_indices(BINS), strict=True):
        sums[row // factor, column // factor] += matrix[row, column]
    return sums + np.triu(sums, 1).T


def on_chr2(weights):
    return np.r_[np.ones(21), weights, np.ones(5)]


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("factor", [1, 2, 3, 4])
def test_counts_equal_the_matrix_at_stored_and_coarser_resolutions(maps, suffix, factor, monkeypatch):
    monkeypatch.setattr(contacts, "_PIXELS_AT_ONCE", 2000)
    toy, size, truth = maps[suffix], 1000 * factor, pooled(MATRIX, factor)
    np.testing.assert_array_equal(toy.square("chr2", 0, 10**6, size, False), truth)
    np.testing.assert_array_equal(toy.square("chr2", 5 * size + 1, 20 * size + 1, size, False), truth[5:21, 5:21])
    band, valid = toy.band("chr2", size, 7 * size, False), truth.any(axis=0)
    rows, columns = np.nonzero(np.triu(np.tril(truth, 7)))
    for found, right in zip(band, (rows, columns, truth[rows, columns], valid), strict=True):
        np.testing.assert_array_equal(found, right)
    means = [np.diag(truth, away)[np.diag(np.outer(valid, valid), away)].mean() for away in range(len(truth))]
    np.testing.assert_allclose(toy.expected("chr2", size, False), means)
    np.testing.assert_allclose(toy.expected("chr2", size, False, 3 * size), means[:4])


@pytest.mark.parametrize("size", [1000, 2000, 4000])
def test_all_formats_are_balanced_alike_and_every_bin_then_has_as_many_contacts(maps, size):
    first, *others = (toy.square("chr2", 0, 10**6, size, True) for toy in maps.values())
    for other in others:
        np.testing.assert_allclose(other, first)
    totals = np.nansum(np.triu(first, 2) + np.tril(first, -2), axis=0)[maps["hic"].valid("chr2", size, True)]
    np.testing.assert_allclose(totals, totals.mean(), rtol=2e-3)
    np.testing.assert_allclose(maps["hic"].expected("chr2", size, True)[5], np.nanmean(np.diag(first, 5)))
    assert maps["hic"].balancing("chr2", size) == OUR_BALANCING


def test_our_balancing_finds_the_planted_biases_and_leaves_out_an_empty_bin(maps):
    balanced = maps["cool"].square("chr2", 0, 10**6, 1000, True)
    assert np.flatnonzero(np.isnan(np.diag(balanced))).tolist() == [GAP]
    inner = np.setdiff1d(np.arange(15, BINS - 15), GAP)
    assert np.corrcoef(np.sqrt(np.diag(MATRIX) / np.diag(balanced))[inner], BIASES[inner])[0, 1] > 0.98


@pytest.mark.parametrize(("name", "power"), [("weight", -1), ("KR", 1), ("SCALE", 1)])
def test_stored_weights_multiply_or_divide_as_their_name_says(tmp_path, name, power):
    biases = np.where(np.isin(np.arange(BINS), [7, GAP]), np.nan, BIASES)
    add_weights(path := write(tmp_path / "toy.cool"), name, on_chr2((3 * biases) ** power))
    toy = ContactMap(path, ASSEMBLY)
    assert toy.can_balance(1000) and toy.balancing("chr2", 1000) == name
    biases /= np.nanmean(biases)
    np.testing.assert_allclose(toy.square("chr2", 0, 10**6, 1000, True), MATRIX / np.outer(biases, biases))
    sums = np.add.reduceat(np.nan_to_num(biases), np.arange(0, BINS, 2))
    coarse = pooled(MATRIX * np.isfinite(np.outer(biases, biases)), 2) / np.outer(sums, sums) * sums.mean() ** 2
    np.testing.assert_allclose(toy.square("chr2", 0, 10**6, 2000, True), coarse)


def test_weights_that_failed_on_a_chromosome_are_replaced_there(tmp_path):
    add_weights(path := write(tmp_path / "toy.cool"), "KR", on_chr2(np.full(BINS, np.nan)))
    toy = ContactMap(path, ASSEMBLY)
    assert [toy.balancing(chrom, 1000) for chrom in ("chr1", "chr2")] == ["KR", OUR_BALANCING]


@pytest.mark.parametrize("suffix", FORMATS)
def test_empty_and_missing_chromosomes_and_impossible_resolutions(maps, suffix):
    toy = maps[suffix]
    assert toy.chromosomes == ["chr1", "chr2", "chr3"] and not toy.can_balance(1000)
    assert not toy.square("chr3", 0, 5000, 1000, False).any()
    assert np.isnan(toy.expected("chr3", 1000, True)).all()
    with pytest.raises(InputError, match="has no chr4"):
        toy.square("chr4", 0, 5000, 1000, False)
    with pytest.raises(InputError, match="which 1,500 is not"):
        toy.band("chr1", 1500, 5000, False)


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_file_that_cannot_be_read_is_told_why(maps, suffix, tmp_path):
    whole, path = maps[suffix].path.read_bytes(), tmp_path / f"bad.{suffix}"
    causes = {whole[: len(whole) // 2]: "truncated", gzip.compress(whole): "Unpack", b"chr1\t1\t2\n": "is not a .hic"}
    for content, cause in causes.items():
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            check_contacts(path, ASSEMBLY)


def test_a_map_of_an_early_converter_states_no_version_and_is_read(tmp_path):
    with h5py.File(path := write(tmp_path / "toy.mcool"), "a") as root:
        root.attrs.clear()
        for cooler in root["resolutions"].values():
            del cooler.attrs["format-version"]
    assert "1,000, 2,000 bp" in check_contacts(path, ASSEMBLY).layout
    np.testing.assert_array_equal(ContactMap(path, ASSEMBLY).square("chr2", 0, 10**6, 2000, False), pooled(MATRIX, 2))


def test_real_contact_map(real, hg19):
    path = real / "hic/GM12878_Rao2014_2.5Mb.cool"
    rao = ContactMap(path, hg19)
    square = rao.square("chr1", 11_000_000, 60_000_000, 2_500_000, True)
    assert square.shape == (20, 20) and rao.balancing("chr1", 2_500_000) == "KR"
    assert np.diag(square, 1).mean() > 3 * np.diag(square, 10).mean() > 0
    totals = np.nansum(rao.square("chr2", 0, 10**9, 2_500_000, True), axis=0)[rao.valid("chr2", 2_500_000, True)]
    np.testing.assert_allclose(totals, totals.mean(), rtol=0.01)
    with pytest.raises(InputError, match="does not fit assembly hg38"):
        check_contacts(path, read_assembly("hg38"))
