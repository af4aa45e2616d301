"""The models that come with LoopScope: which one applies, and what it asks of the peaks."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

import pandas as pd

from ...errors import InputError
from ...genome.assembly import Assembly
from .landscape import motif_strand
from .model import Calibration, PairTrees, Scorer
from .shipping import Tier, model_name

TRACKS = ("CTCF", "RAD21")  # of those that a model uses, the last gives the sites
FOLDER = Path(__file__).parents[3] / "data" / "model"
_MIN_SHARE = 0.05  # of sites with CTCF, or with a motif; the training lines have over 40%
_FILES_KEPT_LOADED = 12
_DIGEST_DIGITS = 16


class Recipe(TypedDict):
    """What goes with a model's trees."""

    trained_on: list[str]
    features: list[str]
    prior_weight: float
    calibration: Calibration
    tiers: list[Tier]


@lru_cache(_FILES_KEPT_LOADED)
def _recipe(path: Path) -> Recipe:
    recipe: Recipe = json.loads(path.read_bytes())
    return recipe


@lru_cache(_FILES_KEPT_LOADED)
def _trees(path: Path, threads: int) -> PairTrees:
    return PairTrees(threads=threads).load(json.loads(path.read_bytes()))


def recipe_of(tracks: Sequence[str], with_motifs: bool) -> Recipe:
    """It is shared between callers, who must leave it unchanged."""
    return _recipe(FOLDER / f"{model_name(tracks, with_motifs)}.recipe.json")


def shipped_scorer(tracks: Sequence[str], with_motifs: bool, threads: int = 1) -> Scorer:
    """The trees with their recipe, which names the features that they were trained on."""
    trees, recipe = _trees(FOLDER / f"{model_name(tracks, with_motifs)}.json", threads), recipe_of(tracks, with_motifs)
    return Scorer([trees], recipe["calibration"], recipe["prior_weight"], recipe["features"])


@lru_cache
def model_digest(tracks: tuple[str, ...]) -> str:
    """Of both models for these tracks, so that a release with other models makes their scores `earlier`."""
    digest = hashlib.sha256()
    for with_motifs in (True, False):
        for suffix in (".json", ".recipe.json"):
            digest.update((FOLDER / f"{model_name(tracks, with_motifs)}{suffix}").read_bytes())
    return digest.hexdigest()[:_DIGEST_DIGITS]


def chromosomes_with_motifs(with_sequence: Sequence[str], listed: pd.DataFrame | None) -> list[str]:
    """Those that take the model with motifs. On any other, it would take each site for one that lacks its motif."""
    in_file = [] if listed is None else listed["chrom"].unique().tolist()
    return sorted({*with_sequence, *in_file})


def require_heights(peaks: Mapping[str, pd.DataFrame]) -> None:
    """Refuses peaks that are all equally high, since the models rank sites by height."""
    for name, rows in peaks.items():
        if rows["value"].nunique() < 2:
            raise InputError(
                f"The shipped model needs peak heights, and the {name} peaks have none. Give the narrowPeak file of "
                "your peak caller, or a BED file with each peak's height in column 5."
            )


def require_one_assembly(
    landscape: pd.DataFrame, tracks: Sequence[str], with_motifs: Sequence[str], assembly: Assembly
) -> None:
    """Refuses peaks or motifs that miss the sites. `with_motifs` are the `chromosomes_with_motifs`."""
    on_site = {f"the {name} peaks": landscape[f"at:{name}"].to_numpy() > 0 for name in tracks}
    on_site["a motif"] = motif_strand(landscape)[landscape["chrom"].isin(with_motifs)] != 0
    for what, coincides in on_site.items():
        if assembly.checked and len(coincides) and coincides.mean() < _MIN_SHARE:
            raise InputError(
                f"Only {coincides.mean():.1%} of the {tracks[-1]} sites coincide with {what}. "
                f"Are all the files on {assembly.name}?"
            )
