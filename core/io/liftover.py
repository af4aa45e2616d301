"""Loops from one assembly to another through a UCSC chain file."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genome.arrays import Array
from ..genome.assembly import Assembly
from ..genome.intervals import points_within
from .lines import read_text
from .report import Report

# An anchor may grow or shrink by the larger of these; more means that it spans a rearrangement.
_WIDTH_CHANGE, _WIDTH_CHANGE_BASES = 0.1, 10


def _blocks(head: list[str], lines: list[list[str]]) -> list[tuple[str, int, int, str, int, int]]:
    source_chrom, source, source_end = head[2], int(head[5]), int(head[6])
    target_chrom, target, target_end = head[7], int(head[10]), int(head[11])
    forward, blocks = head[9] == "+", []
    for cells in lines:
        size, source_gap, target_gap = map(int, [*cells, "0", "0"][:3])
        if forward:
            blocks.append((source_chrom, source, size, target_chrom, target, 1))
        else:  # the minus strand counts from the chromosome's end
            target_length = int(head[8])
            blocks.append((source_chrom, source, size, target_chrom, target_length - 1 - target, -1))
        source, target = source + size + source_gap, target + size + target_gap
    if (source, target) != (source_end, target_end):
        raise ValueError("the blocks do not fill the chain")
    return blocks


def _read_chain(path: Path) -> tuple[Assembly, pd.DataFrame]:
    """The source assembly, and one row per aligned block; `target` is where the block's first base goes."""
    chains: dict[int, list[list[str]]] = {}  # by the number of their first line
    for number, line in enumerate(read_text(path).splitlines(), 1):
        cells = line.split()
        if cells and not cells[0].startswith("#"):
            if cells[0].lower() == "chain" or not chains:
                chain_lines = chains.setdefault(number, [])
            chain_lines.append(cells)
    blocks, sizes = [], {}
    for number, (head, *lines) in chains.items():
        try:
            blocks += _blocks(head, lines)
            sizes[head[2]] = int(head[3])
        except (ValueError, IndexError) as error:
            raise InputError(
                f"{path.name}, line {number}: this is not a UCSC chain, or it is cut short. Download the file again."
            ) from error
    if not blocks:
        raise InputError(f"{path.name} holds no chain. Give a UCSC .over.chain file.")
    return Assembly(path.name, sizes), pd.DataFrame(blocks, columns=["chrom", "start", "size", "to", "target", "step"])


def lift_loops(rows: pd.DataFrame, chain: Path, report: Report) -> pd.DataFrame:
    """An anchor lifts if both its ends map uniquely, to one chromosome and strand, at about its width."""
    source, blocks = _read_chain(chain)
    starts = source.linear(blocks["chrom"], blocks["start"])
    to, target, step = (blocks[column].to_numpy() for column in ("to", "target", "step"))

    def lift(points: Array) -> tuple[Array, Array, Array]:
        block, point = points_within(starts, starts + blocks["size"].to_numpy(), points)
        found = np.zeros(len(points), dtype=int)
        found[point] = block
        unique = np.bincount(point, minlength=len(points)) == 1
        return found, target[found] + step[found] * (points - starts[found]), unique

    lifted, sound = rows.copy(), np.ones(len(rows), dtype=bool)
    for n in "12":
        first = source.linear(rows[f"chrom{n}"], rows[f"start{n}"])
        width = np.maximum((rows[f"end{n}"] - rows[f"start{n}"]).to_numpy(), 1)
        (a, at_a, unique_a), (b, at_b, unique_b) = lift(first), lift(first + width - 1)
        sound &= unique_a & unique_b & (to[a] == to[b]) & (step[a] == step[b])
        sound &= np.abs(np.abs(at_b - at_a) + 1 - width) <= np.maximum(_WIDTH_CHANGE * width, _WIDTH_CHANGE_BASES)
        lifted[f"chrom{n}"] = to[a]
        lifted[f"start{n}"], lifted[f"end{n}"] = np.minimum(at_a, at_b), np.maximum(at_a, at_b) + 1
    return report.drop(lifted, ~sound, "that did not lift over")
