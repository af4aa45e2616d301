"""The binding network's allele score, as a second opinion beside the motif's. No loop prediction rests on it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...io.alleles import Kind
from ...learning.deep import has_torch
from ...study.inputs.genome import GENOME
from ...study.names import spelling_in
from ...study.study import Study
from ..sequence.analysis import rests_on_ctcf
from ..sequence.explain import allele_scores
from ..sequence.network import BindingNet, NetworkScores
from .consequences import Status, site_hits
from .site_outcomes import allele_of

NETWORK_CHANGE = "network_change"  # the column of a ranking


class AlleleNetwork(NamedTuple):
    """A trained network, and the track whose output scores alleles."""

    result: NetworkScores
    track: str


def allele_network(study: Study, cell: str) -> AlleleNetwork | None:
    """The cell line's network if it is built and can run here, with its CTCF, or else its sites or cohesin."""
    result = study.results.current(BindingNet(cell)) if has_torch() and GENOME.source(study.spec) else None
    if result is None:
        return None
    tracks = [track for track in result.tracks if rests_on_ctcf(study, track)]
    return AlleleNetwork(result, spelling_in(tracks, "CTCF") or tracks[0]) if tracks else None


def network_changes(study: Study, network: AlleleNetwork, sites: pd.DataFrame, rows: pd.DataFrame) -> pd.Series:
    """For the SNPs and indels among `consequences` that lie at a site; at two sites, the larger change. Else NaN."""
    spelled = rows["kind"].isin([Kind.SUBSTITUTION, Kind.INDEL]) & (rows["ref"] != "")
    hits = site_hits(study, sites, rows[spelled & rows["status"].isin([Status.MODELLED, Status.SAME_MOTIF])])
    alleles = [allele_of(hit, hit.summit) for hit in hits.itertuples()]
    changes = pd.Series(allele_scores(study, network.result, network.track, alleles), hits.index)
    largest_first = changes.sort_values(key=np.abs, ascending=False, kind="stable")
    return largest_first[~largest_first.index.duplicated()].reindex(rows.index)
