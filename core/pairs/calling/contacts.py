"""The read pairs that can show a loop: within one chromosome, each once, and too long to be a self-ligation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...genome.arrays import Array
from ...genome.assembly import Assembly
from ...io.liftover import Chain
from ...io.pair_stream import PairBlock, pair_blocks
from ...io.report import Report

DEFAULT_MIN_SPAN = 8000  # for pairs without strands; the usual cut-off in ChIA-PET
# Strands are compared in steps of half an octave. Shorter pairs are one fragment, and no self-ligation is longer.
_SPAN_EDGES = np.round(1000 * 2 ** np.arange(0, 6.5, 0.5)).astype(int)
_TOLERATED_EXCESS = 0.1  # of a step's pairs may be self-ligations
_CHANCE_DEVIATIONS = 4  # a smaller excess, in standard deviations, may be chance

# A pair is one sortable number: its left position, its right position, and a bit for each read's strand.
_POSITION_BITS, _STRAND_BITS = 31, 2
_FORWARD, _INWARD, _OUTWARD, _REVERSE = range(4)  # ++, +-, -+ and --


class Contacts(NamedTuple):
    """One chromosome's pairs, as int32 positions of the reads' 5' ends, sorted by `left` and then by `right`."""

    left: Array
    right: Array

    def ends(self) -> Array:
        """Both ends of every pair, sorted: the coverage that a null model needs."""
        return np.sort(np.concatenate([self.left, self.right]))


@dataclass(frozen=True)
class ReadPairs:
    """The usable pairs of each chromosome that has any. None spans less than `min_span`."""

    chromosomes: dict[str, Contacts]
    min_span: int

    def __len__(self) -> int:
        return sum(len(contacts.left) for contacts in self.chromosomes.values())


def _packed(left: Array, right: Array) -> Array:
    return np.asarray((left.astype(np.uint64) << _POSITION_BITS | right.astype(np.uint64)) << _STRAND_BITS)


def _unpacked(keys: Array) -> Contacts:
    left, right = keys >> (_POSITION_BITS + _STRAND_BITS), (keys >> _STRAND_BITS) & (2**_POSITION_BITS - 1)
    return Contacts(left.astype(np.int32), right.astype(np.int32))


def _keys(block: PairBlock) -> Array:
    swapped = block.position[0] > block.position[1]
    left_reverse, right_reverse = np.where(swapped, block.reverse[::-1], block.reverse).astype(np.uint64)
    return np.asarray(
        _packed(block.position.min(axis=0), block.position.max(axis=0)) | left_reverse << 1 | right_reverse
    )


def _distinct_pairs(path: Path, assembly: Assembly, chain: Chain | None, report: Report) -> dict[str, Array]:
    """Each chromosome's sorted keys. A duplicate has both positions and both strands of another pair."""
    pieces = defaultdict(list)
    for block in pair_blocks(path, assembly, report, chain):
        if block.position.max(initial=0) >= 2**_POSITION_BITS:
            raise InputError(f"{path.name}: loops cannot be called past {2**_POSITION_BITS:,} bp of a chromosome.")
        order = np.argsort(block.chrom, kind="stable")
        codes, firsts = np.unique(block.chrom[order], return_index=True)
        for code, keys in zip(codes, np.split(_keys(block)[order], firsts)[1:], strict=True):
            pieces[code].append(keys.copy())  # a view would keep the whole block until its last chromosome is done
    distinct = {}
    for code in sorted(pieces):
        keys = np.concatenate(pieces.pop(code))
        keys.sort()
        is_new = np.r_[True, keys[1:] != keys[:-1]]
        report.count("duplicates", int((~is_new).sum()))
        distinct[assembly.chromosomes[code]] = keys[is_new]
    return distinct


def _orientations(keys: Array) -> Array:
    """Pairs by span (below, between and above the edges) and by the strands of their reads."""
    left, right = _unpacked(keys)
    step = np.searchsorted(_SPAN_EDGES, right - left, "right")
    strands = (keys & (2**_STRAND_BITS - 1)).astype(int)
    return np.bincount(4 * step + strands, minlength=4 * (len(_SPAN_EDGES) + 1)).reshape(-1, 4)


def _self_ligation_span(orientations: Array) -> int | None:
    """The span from which the strands are in balance, or None where the file does not keep its reads' strands.

    Two fragments join in all four orientations equally. The reads of one fragment lie on opposite strands.
    """
    if not orientations.sum(axis=0).all():
        return None
    short = orientations[:-1]
    pairs = short.sum(axis=1)
    excess = short[:, [_INWARD, _OUTWARD]].sum(axis=1) - short[:, [_FORWARD, _REVERSE]].sum(axis=1)
    unbalanced = excess > np.maximum(_TOLERATED_EXCESS * pairs, _CHANCE_DEVIATIONS * np.sqrt(pairs))
    return int(_SPAN_EDGES[unbalanced].max(initial=_SPAN_EDGES[0]))


def _min_span(files: list[dict[str, Array]]) -> tuple[int, str]:
    """One span for all replicates, so that their pairs can be pooled, and where it comes from."""
    found = [_self_ligation_span(np.sum([_orientations(keys) for keys in file.values()], axis=0)) for file in files]
    span = max(each or DEFAULT_MIN_SPAN for each in found)
    return span, "by the balance of the strands" if span in found else "the default where strands do not tell"


def _without_self_ligations(file: dict[str, Array], min_span: int, report: Report) -> ReadPairs:
    chromosomes = {}
    for chrom in list(file):
        left, right = _unpacked(file.pop(chrom))
        long = right - left >= min_span
        report.count("self-ligations", int((~long).sum()))
        if long.any():
            chromosomes[chrom] = Contacts(left[long], right[long])
    return ReadPairs(chromosomes, min_span)


def _nothing_usable(report: Report, assembly: Assembly) -> InputError:
    return InputError(
        f"{report.file} has no usable read pair on {assembly.name}: dropped {report.losses}. "
        "Check the assembly, and that these are pairs from ChIA-PET or HiChIP."
    )


def read_replicates(
    paths: Sequence[Path], assembly: Assembly, chain: Path | None = None, min_span: int | None = None
) -> list[tuple[ReadPairs, Report]]:
    """Each file's usable pairs. Without `min_span`, the strands show up to which span pairs are self-ligations."""
    if not paths:
        raise InputError("Give at least one file of read pairs.")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("A file of read pairs is given twice, which would count each of its pairs twice.")
    if min_span is not None and min_span < 1:
        raise InputError(f"min_span must be at least 1 bp, not {min_span}.")
    lifting = Chain(chain) if chain else None
    reports = [Report(path.name) for path in paths]
    files = []
    for path, report in zip(paths, reports, strict=True):
        files.append(_distinct_pairs(path, assembly, lifting, report))
        if not files[-1]:
            raise _nothing_usable(report, assembly)
    span, reason = (min_span, "as asked") if min_span else _min_span(files)
    replicates = []
    for file, report in zip(files, reports, strict=True):
        pairs = _without_self_ligations(file, span, report)
        if not pairs:
            raise _nothing_usable(report, assembly)
        report.kept = len(pairs)
        report.notes.append(f"Self-ligations are pairs under {span:,} bp, {reason}.")
        replicates.append((pairs, report))
    return replicates


def pooled(replicates: Sequence[ReadPairs]) -> ReadPairs:
    """All their pairs. Equal pairs of two libraries are two molecules, so both stay."""
    if len(replicates) == 1:
        return replicates[0]
    chromosomes = {}
    for chrom in dict.fromkeys(chrom for pairs in replicates for chrom in pairs.chromosomes):
        keys = [_packed(*pairs.chromosomes[chrom]) for pairs in replicates if chrom in pairs.chromosomes]
        chromosomes[chrom] = _unpacked(np.sort(np.concatenate(keys)))
    return ReadPairs(chromosomes, min(pairs.min_span for pairs in replicates))


def read_contacts(
    paths: Sequence[Path], assembly: Assembly, chain: Path | None = None, min_span: int | None = None
) -> tuple[ReadPairs, Report]:
    """The pooled pairs of `read_replicates`, with one report for all files."""
    replicates, reports = zip(*read_replicates(paths, assembly, chain, min_span), strict=True)
    layouts = dict.fromkeys(report.layout for report in reports)
    total = Report(", ".join(path.name for path in paths), " and ".join(layouts), notes=reports[0].notes)
    for report in reports:
        total.kept += report.kept
        for reason, rows in report.dropped.items():
            total.count(reason, rows)
    return pooled(replicates), total
