"""Loops and read pairs from one assembly to another through a UCSC chain file."""

from pathlib import Path
from typing import NamedTuple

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


class Lifted(NamedTuple):
    """Where points land. The other fields mean nothing for a point that is not `unique`."""

    chrom: Array
    position: Array
    step: Array  # -1 where the strand turns over
    unique: Array


class Chain:
    """A chain file, read once."""

    def __init__(self, path: Path) -> None:
        self.source, blocks = _read_chain(path)
        self._starts = self.source.linear(blocks["chrom"], blocks["start"])
        self._ends = self._starts + blocks["size"].to_numpy()
        self._to, self._target, self._step = (blocks[column].to_numpy() for column in ("to", "target", "step"))

    def lift(self, chrom: pd.Series, positions: Array) -> Lifted:
        """The places of single bases on the other assembly."""
        points = self.source.linear(chrom, positions)
        block, point = points_within(self._starts, self._ends, points)
        found = np.zeros(len(points), dtype=int)
        found[point] = block
        unique = np.bincount(point, minlength=len(points)) == 1
        step = self._step[found]
        return Lifted(self._to[found], self._target[found] + step * (points - self._starts[found]), step, unique)


def lift_loops(rows: pd.DataFrame, path: Path, report: Report) -> pd.DataFrame:
    """An anchor lifts if both its ends map uniquely, to one chromosome and strand, at about its width."""
    chain = Chain(path)
    lifted, sound = rows.copy(), np.ones(len(rows), dtype=bool)
    for n in "12":
        chrom, start = rows[f"chrom{n}"], rows[f"start{n}"].to_numpy()
        width = np.maximum(rows[f"end{n}"].to_numpy() - start, 1)
        first, last = chain.lift(chrom, start), chain.lift(chrom, start + width - 1)
        sound &= first.unique & last.unique & (first.chrom == last.chrom) & (first.step == last.step)
        change = np.abs(np.abs(last.position - first.position) + 1 - width)
        sound &= change <= np.maximum(_WIDTH_CHANGE * width, _WIDTH_CHANGE_BASES)
        lifted[f"chrom{n}"] = first.chrom
        lifted[f"start{n}"] = np.minimum(first.position, last.position)
        lifted[f"end{n}"] = np.maximum(first.position, last.position) + 1
    return report.drop(lifted, ~sound, "that did not lift over")
