"""Across samples, calls come in tiers and no precision is promised."""

import numpy as np
import pandas as pd
import pytest
from peaks_alone import ASSEMBLY, GENOME, PEAKS, write_files
from planted import cli

from loopscope.core.analyses.prediction.calls import CallRule, call_table
from loopscope.core.analyses.prediction.confidence import NO_PROMISE, TIER_NAMES, Confidence
from loopscope.core.analyses.prediction.shipped import recipe_of
from loopscope.core.errors import InputError

TIERS = [
    {"name": "high", "score": 0.6, "measured": {"X": 0.78, "Y": 0.4}},
    {"name": "medium", "score": 0.3, "measured": {"X": 0.2, "Y": 0.2}},
    {"name": "low", "score": 0.1, "measured": {}},
]
CONFIDENCE = Confidence(TIERS, [], any_motifs=True)
SCORES = pd.DataFrame({"score": [0.09, 0.1, 0.3, 0.59, 0.6], "precision": [0.2, 0.5, 0.6, 0.7, 0.9]}, dtype=np.float32)
PAIRS = pd.DataFrame({"chrom": "chr1", "left": range(5), "right": 9})


def test_a_tier_starts_at_its_score_and_the_summary_gives_its_range():
    table = call_table(PAIRS, SCORES, CallRule.asked(CONFIDENCE))
    assert table["confidence"].tolist() == ["none", "low", "medium", "medium", "high"]
    assert table["called"].tolist() == [False, False, True, True, True] and table.attrs["tiers"] == TIERS
    summary = table.attrs["summary"]
    assert summary.startswith("3 calls among 5 candidates, of medium or high confidence.\nBy confidence: high 1, med")
    assert "high 40–78%, medium 20%, low not measured" in summary and NO_PROMISE in summary


def test_a_precision_is_promised_only_by_a_lines_own_model():
    own, across = (call_table(PAIRS, SCORES, CallRule.asked(tiers, 0.5)) for tiers in (None, CONFIDENCE))
    assert own["called"].tolist() == across["called"].tolist() == [False, True, True, True, True]
    assert own.attrs["summary"] == "4 calls among 5 candidates, at a precision of 0.5." and "confidence" not in own
    assert "0.5 where the model was trained" in across.attrs["summary"] and NO_PROMISE in across.attrs["summary"]


@pytest.mark.parametrize(
    ("asked", "words"),
    [((CONFIDENCE, 0.5, "high"), "not both"), ((None, None, "high"), "own model"), ((CONFIDENCE, None, "x"), "one of")],
)
def test_what_cannot_be_asked(asked, words):
    with pytest.raises(InputError, match=words):
        CallRule.asked(*asked).calls(SCORES)


@pytest.mark.parametrize("tracks", [("CTCF", "RAD21"), ("CTCF",), ("RAD21",)])
def test_one_set_of_thresholds_serves_chromosomes_with_and_without_motifs(tracks):
    first, second = ({t["name"]: t["score"] for t in recipe_of(tracks, motifs)["tiers"]} for motifs in (True, False))
    assert first == second and tuple(first) == TIER_NAMES


def test_the_command_names_each_calls_tier(tmp_path):
    write_files(tmp_path)
    arguments = "--assembly", ASSEMBLY, "--track", f"CTCF={PEAKS}", "--genome", GENOME, "--confidence", "low"
    done = cli("predict", *arguments, cwd=tmp_path)
    assert done.returncode == 0 and NO_PROMISE in done.stderr and "at a precision" not in done.stderr, done.stderr
    rows = [line.split("\t") for line in done.stdout.splitlines()]
    assert f"\n{len(rows)} calls among" in done.stderr and rows
    for *_, name, score in rows:
        tier = next(tier for tier in recipe_of(("CTCF",), True)["tiers"] if float(score) >= tier["score"])
        assert name == f"predicted_{tier['name']}"
