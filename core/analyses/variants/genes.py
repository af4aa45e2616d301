"""The genes whose contacts or insulation a what-if comparison changes.

A gene's contacts are the loops with an anchor at its start. Its insulation is the other loops that enclose its start,
or that end just beside it and so separate it from its neighbours inside. Both are sums of loop scores.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...genome.intervals import points_within
from ...genome.promoters import PROMOTER_REACH, start_sites
from .edits import Edit

VISIBLE_CHANGE = 0.03  # of a pair's score. Hundreds of pairs move by less, and their sum would drown the real changes
NOTABLE_CHANGE = 0.1  # of a gene's summed scores: a tenth of a certain loop
NEIGHBOURHOOD = 50_000  # a gene that starts this near to a loop's outside is separated from what lies in it
MOST_NAMED = 10  # genes in one cell of a table
_SUMS = ["contacts_lost", "contacts_gained", "insulation_change"]


def visible_changes(changes: pd.DataFrame) -> pd.DataFrame:
    """The pairs of a comparison that change enough to be drawn and counted."""
    return changes[changes["change"].abs() >= VISIBLE_CHANGE]


def _summed(changes: pd.DataFrame, starts: Array, assembly: Assembly) -> pd.DataFrame:
    """`_SUMS` by variant and by gene. The genes' `starts` lie on the assembly's linear axis."""
    left, right = (assembly.linear(changes["chrom"], changes[anchor]) for anchor in ("left", "right"))
    pair, gene = points_within(left - NEIGHBOURHOOD, right + NEIGHBOURHOOD + 1, starts)
    start, change = starts[gene], changes["change"].to_numpy()[pair]
    at_anchor = np.minimum(np.abs(start - left[pair]), np.abs(start - right[pair])) <= PROMOTER_REACH
    shares = {
        "variant": changes["variant"].to_numpy()[pair],
        "gene": gene,
        "contacts_lost": np.where(at_anchor & (change < 0), -change, 0),
        "contacts_gained": np.where(at_anchor & (change > 0), change, 0),
        "insulation_change": np.where(at_anchor, 0, change),
    }
    return pd.DataFrame(shares).groupby(["variant", "gene"], as_index=False).sum()


def _starts_in(sums: pd.DataFrame, edits: Sequence[Sequence[Edit]], action: str) -> pd.Series:
    """Whether each gene starts in a region that its variant treats so."""
    regions = [
        (variant, edit.start, edit.end) for variant, each in enumerate(edits) for edit in each if edit.action == action
    ]
    paired = sums[["variant", "position"]].reset_index(names="row")
    paired = paired.merge(pd.DataFrame(regions, columns=["variant", "start", "end"], dtype=int))
    within = paired["position"].between(paired["start"], paired["end"], inclusive="left")
    return pd.Series(sums.index.isin(paired["row"][within]), sums.index)


def _effects(sums: pd.DataFrame) -> Array:
    """Each gene's notable changes in words."""
    lost, gained = sums["contacts_lost"] >= NOTABLE_CHANGE, sums["contacts_gained"] >= NOTABLE_CHANGE
    contacts = np.select([lost & gained, lost, gained], ["changes contacts", "loses contacts", "gains contacts"], "")
    weaker, stronger = sums["insulation_change"] <= -NOTABLE_CHANGE, sums["insulation_change"] >= NOTABLE_CHANGE
    insulation = np.select([weaker, stronger], ["less insulated", "more insulated"], "")
    between = np.where((lost | gained) & (weaker | stronger), ", ", "")
    return np.asarray(contacts.astype(object) + between.astype(object) + insulation.astype(object))


def affected_genes(
    changes: pd.DataFrame, genes: pd.DataFrame, assembly: Assembly, edits: Sequence[Sequence[Edit]] = ()
) -> pd.DataFrame:
    """A row for each gene whose contacts or insulation change notably: those with changed contacts first, by size.

    `changes` has chrom, left, right and change. Many comparisons go in one call, which is far quicker than a call for
    each: their rows are told apart by the integer column `variant`, which is 0 if it is left out. `edits` are those
    of each variant. A gene that starts in a deleted or an inverted region has no `insulation_change`: the first is
    gone, and the reference's coordinates no longer tell which loops enclose the second.

    Columns: variant, name, chrom, position (of the gene's start), effect (in words), contacts_lost, contacts_gained
    and insulation_change.
    """
    changes = visible_changes(changes if "variant" in changes else changes.assign(variant=0))
    positions = start_sites(genes)
    sums = _summed(changes, assembly.linear(genes["chrom"], positions), assembly)
    sums["position"] = positions[sums["gene"].to_numpy()]
    sums["deleted"] = _starts_in(sums, edits, "cut")
    sums["insulation_change"] = sums["insulation_change"].mask(sums["deleted"] | _starts_in(sums, edits, "invert"))
    sums = sums[sums["deleted"] | (sums[_SUMS].abs() >= NOTABLE_CHANGE).any(axis=1)]
    contacts = sums[["contacts_lost", "contacts_gained"]].max(axis=1)
    contacts, insulation = contacts.where(contacts >= NOTABLE_CHANGE, 0), sums["insulation_change"].abs()
    sums = sums.iloc[np.lexsort((-insulation, -contacts, sums["variant"]))].reset_index(drop=True)
    named = genes[["name", "chrom"]].iloc[sums["gene"].to_numpy()].reset_index(drop=True)
    sums["effect"] = np.where(sums["deleted"], "its start is deleted", _effects(sums))
    return sums.join(named)[["variant", "name", "chrom", "position", "effect", *_SUMS]]


def gene_names(affected: pd.DataFrame, variants: int) -> list[str]:
    """For the variants 0, 1, 2 …, the names of their `affected_genes` as one text each. Long lists are cut short."""
    names: list[dict[str, None]] = [{} for _ in range(variants)]  # ordered, and without a gene's second start
    for variant, name in zip(affected["variant"].tolist(), affected["name"].tolist(), strict=True):
        names[variant][name] = None
    texts = []
    for found in names:
        more = f" and {len(found) - MOST_NAMED} more" if len(found) > MOST_NAMED else ""
        texts.append(", ".join(list(found)[:MOST_NAMED]) + more)
    return texts
