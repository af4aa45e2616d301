import numpy as np
import pytest
from made_up_shapes import LAYOUTS, PENTAMERS

from loopscope.core.features.sequence_sets import FEATURE_SETS
from loopscope.core.features.shape import bin_edges, shape_histograms, shape_values
from loopscope.core.genome.dna import decode, encode, reverse_complement
from loopscope.core.io.shape_table import read_shape_table
from loopscope.core.study.shape_tables import shape_tables

BASES = np.random.default_rng(0).choice(5, (30, 60), p=[0.24] * 4 + [0.04]).astype(np.uint8)


@pytest.fixture(params=["made-up", "real"])
def folder(request, shape_folder):
    return request.getfixturevalue("real") / "shape" if request.param == "real" else shape_folder


def as_written(path):
    records = (record.split() for record in path.read_text().split(">")[1:])
    return {pentamer: [float(cell.replace("NA", "nan")) for cell in cells.split(";")] for pentamer, cells in records}


@pytest.mark.parametrize("shape", LAYOUTS)
def test_every_pentamer_has_the_tables_values_on_both_strands(folder, shape):
    path, bases = folder / f"all_fivemers.{shape}", np.array([encode(pentamer) for pentamer in PENTAMERS])
    table, written = read_shape_table(path, shape), as_written(path)
    expected = [written[pentamer] for pentamer in PENTAMERS]
    np.testing.assert_array_equal(shape_values(bases, table), expected)
    np.testing.assert_array_equal(shape_values(reverse_complement(bases), table)[:, ::-1], expected)


@pytest.mark.parametrize("shape", LAYOUTS)
def test_a_window_takes_the_mean_of_the_pentamers_that_cover_each_place(folder, shape):
    path = folder / f"all_fivemers.{shape}"
    table, written = read_shape_table(path, shape), as_written(path)
    values, histograms = shape_values(BASES, table), shape_histograms(BASES, table)
    for text, row, histogram in zip(map(decode, BASES), values, histograms, strict=True):
        covering = [[] for _ in range(len(text) - 5 + len(written["AAAAA"]))]
        for start in range(len(text)):
            for offset, value in enumerate(written.get(text[start : start + 5], [])):
                if not np.isnan(value):
                    covering[start + offset].append(value)
        expected = np.array([np.mean(given) if given else np.nan for given in covering])
        np.testing.assert_array_equal(row, expected)
        np.testing.assert_array_equal(histogram, np.histogram(expected[~np.isnan(expected)], bin_edges(table))[0])
    np.testing.assert_array_equal(shape_histograms(reverse_complement(BASES), table), histograms)


def test_a_window_shorter_than_a_pentamer_has_no_shape():
    assert not shape_histograms(BASES[:, :4], shape_tables()["Roll"]).any()


def test_the_set_of_all_joins_the_others():
    columns = {name: features(BASES, shape_tables()) for name, features in FEATURE_SETS.items()}
    joined = columns.pop("all")
    assert [part.shape[1] for part in columns.values()] == [2, 10, 136, 2080, 25, 25, 25, 25]
    np.testing.assert_array_equal(joined, np.hstack(list(columns.values())))
