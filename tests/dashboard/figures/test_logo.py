import numpy as np
import pytest
from sequences import CONSENSUS

from loopscope.core.analyses.variants.binding import allele_effect
from loopscope.core.features.motifs import ctcf_matrix
from loopscope.core.genome.dna import Genome
from loopscope.dashboard.figures.logo import allele_logo, information, logo_traces
from loopscope.dashboard.plotting.canvas import numbers


def spans(traces, axis):
    return {trace["name"]: (np.nanmin(numbers(trace[axis])), np.nanmax(numbers(trace[axis]))) for trace in traces}


def test_gains_stack_upward_and_losses_downward_with_the_largest_outermost():
    traces = logo_traces(np.array([[2, -1, 0.5, -3]]))
    assert spans(traces, "y") == {"A": (0.5, 2.5), "C": (-1, 0), "G": (0, 0.5), "T": (-4, -1)}


def test_a_lane_places_and_scales_the_letters():
    traces = logo_traces(np.array([[0, 0, 0, 0], [0, 0, 0, 1]]), left=200_000_000, baseline=50, scale=-10, yaxis="y2")
    assert spans(traces, "y") == {"T": (40, 50)}
    assert spans(traces, "x")["T"] == pytest.approx((200_000_001.06, 200_000_001.94), abs=1e-6)
    assert traces[0]["yaxis"] == "y2"


def test_a_certain_base_has_two_bits_and_an_even_position_none():
    np.testing.assert_allclose(information(np.array([[1, 1e-12, 1e-12, 1e-12], [0.25] * 4])).sum(axis=1), [2, 0])


def test_a_variants_logo_marks_the_changed_position():
    genome = Genome.from_text({"chr1": "A" * 100 + CONSENSUS + "A" * 100})
    layout = allele_logo(ctcf_matrix(), allele_effect(genome, ctcf_matrix(), "chr1", 104, "C", "A", 109))["layout"]
    assert [(shape["x0"], shape["x1"]) for shape in layout["shapes"] if shape["type"] == "rect"] == [(4.5, 5.5)]
    assert layout["yaxis"]["ticktext"][-2:] == ["Reference<br>best: 26.1 bits", "Variant<br>best: 19.3 bits"]
