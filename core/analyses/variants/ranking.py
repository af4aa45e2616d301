"""Variants ranked by what they would do to the loops."""

import numpy as np
import pandas as pd

from ...errors import InputError
from ...io.variants import Unusable
from ...study.inputs.annotations import GENES
from .consequences import Status, consequences, view_of
from .edits import Edit
from .genes import affected_genes, gene_names, visible_changes
from .network_scores import NETWORK_CHANGE, AlleleNetwork, network_changes
from .trials import Trial
from .what_if import WhatIf

MAX_MODELLED = 200_000  # about ten minutes on two cores
COLUMNS = [
    "name", "chrom", "start", "end", "sites_hit", "edit", "predicted_change", "lost", "gained",
    "kind", "status", "binding_change", "genes", "ref", "alt",
]  # fmt: skip
_STATUSES = [status.value for status in (*Status, *Unusable)]
_UNLISTED = [Status.NO_SITE, *Unusable]


def _effects(what_if: WhatIf, edit_lists: list[tuple[Edit, ...]]) -> pd.DataFrame:
    """For each list of edits: the scores `lost` and `gained` over the pairs around it, and the `genes` affected."""
    study, count = what_if.study, len(edit_lists)
    trials = [Trial(edits, view_of(edits, study.settings.max_span)) for edits in edit_lists]
    lost, gained = np.zeros((2, count))
    visible = []
    for pairs in what_if.compare_each(trials):
        trial, change = pairs["trial"].to_numpy(), pairs["change"].to_numpy()
        lost += np.bincount(trial, (-change).clip(min=0), count)
        gained += np.bincount(trial, change.clip(min=0), count)
        visible.append(visible_changes(pairs))
    names, genes = [""] * count, GENES.task(study.spec)
    if genes and visible:
        changes = pd.concat(visible).rename(columns={"trial": "variant"})
        affected = affected_genes(changes, study.stored_or_run(genes).rows, study.assembly, edit_lists)
        names = gene_names(affected, count)
    return pd.DataFrame({"lost": lost, "gained": gained, "genes": pd.Series(names, dtype="str")})


def rank_variants(what_if: WhatIf, variants: pd.DataFrame, network: AlleleNetwork | None = None) -> pd.DataFrame:
    """A row for each of `read_variants`, by the summed change of the loop scores around it, the largest first.

    `edit` holds the what-if edits that stand for the variant, between commas. Rows without a predicted change come
    last, by status and then in the file's order. After the `COLUMNS` come the `network`'s allele score, if one is
    given, and the `position` of the alleles.
    """
    rows, edits_of = consequences(what_if.study, what_if.sites, variants)
    distinct = {edits: number for number, edits in enumerate(dict.fromkeys(edits_of.values()))}
    if len(distinct) > MAX_MODELLED:
        raise InputError(
            f"{len(distinct):,} variants would change a site or move one; the limit is {MAX_MODELLED:,}. "
            "Filter or split the file."
        )
    effects = _effects(what_if, list(distinct)).iloc[[distinct[edits] for edits in edits_of.values()]]
    texts = pd.array([",".join(map(str, edits)) for edits in edits_of.values()], dtype="str")
    rows = rows.join(effects.assign(edit=texts).set_axis(pd.Index(list(edits_of), dtype=int)))
    rows = rows.fillna({"edit": "", "genes": ""})
    rows.loc[rows["status"] == Status.SAME_MOTIF, ["lost", "gained"]] = 0.0
    rows["predicted_change"] = rows["lost"] + rows["gained"]
    columns = COLUMNS
    if network:
        rows[NETWORK_CHANGE] = network_changes(what_if.study, network, what_if.sites, rows)
        columns = [*COLUMNS, NETWORK_CHANGE]
    order = np.lexsort((pd.Index(_STATUSES).get_indexer(rows["status"]), -rows["predicted_change"].fillna(-1)))
    return rows[[*columns, "position"]].iloc[order].reset_index(drop=True)


def of_interest(ranking: pd.DataFrame) -> pd.DataFrame:
    """Without the rows that give no variant, and the variants that are far from any site."""
    far_mismatch = ranking["status"].isin([Status.MISMATCH, Status.SWAPPED]) & (ranking["sites_hit"] == 0)
    return ranking[~ranking["status"].isin(_UNLISTED) & ~far_mismatch].reset_index(drop=True)


def summary(ranking: pd.DataFrame) -> str:
    """How many rows have each status, and what to do about alleles that the genome does not have."""
    counts = ranking["status"].value_counts().reindex(_STATUSES, fill_value=0)
    by_status = "; ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    sentences = [f"By status, {len(ranking):,} in all: {by_status}."]
    if counts[Status.WORST_CASE]:
        sentences.append("A worst case takes the site as lost, for want of the alleles or of the genome's sequence.")
    if counts[Status.MISMATCH]:
        sentences.append("In a mismatch the genome has neither allele: is the file on another assembly or strand?")
    if counts[Status.SWAPPED]:
        sentences.append("Where alleles are swapped the genome has ALT, not REF: `bcftools norm -c s` puts that right.")
    return " ".join(sentences)
