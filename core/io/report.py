"""What became of a file's rows."""

from dataclasses import dataclass, field

import pandas as pd

from ..genome.arrays import Array


@dataclass
class Report:
    """The layout that a file was read as, and its rows: kept, or dropped by reason."""

    file: str
    layout: str = ""
    kept: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def count(self, reason: str, rows: int) -> None:
        """Notes that this many rows were dropped."""
        if rows:
            self.dropped[reason] = self.dropped.get(reason, 0) + int(rows)

    def drop(self, rows: pd.DataFrame, unwanted: Array, reason: str) -> pd.DataFrame:
        """The rows without the unwanted ones, which are counted."""
        self.count(reason, int(unwanted.sum()))
        self.kept = len(rows) - int(unwanted.sum())
        return rows[~unwanted].reset_index(drop=True) if unwanted.any() else rows

    @property
    def losses(self) -> str:
        """The dropped rows in words."""
        return "; ".join(f"{count:,} {reason}" for reason, count in self.dropped.items())

    def __str__(self) -> str:
        dropped = f", dropped {self.losses}" if self.dropped else ""
        return " ".join([f"{self.file}: {self.layout}, kept {self.kept:,}{dropped}.", *self.notes])
