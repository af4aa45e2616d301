"""What an analysis declares. To add one, write an `Analysis` and list it in `registry.ANALYSES`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..engine.parts import Result
from ..engine.task import AnyTask
from ..study.study import Study
from .balanced.fits import Fit


@dataclass(frozen=True)
class Request:
    """What a build was asked for."""

    cells: list[str]
    fits: list[Fit]  # the chosen part of the grid of cell lines, subsets, algorithms and protocols
    names_subsets: bool = False  # whether the subsets were chosen, or are just the standard ones
    quick: bool = False  # the background build leaves the slowest models to a button

    @property
    def fitted_cells(self) -> list[str]:
        """The cell lines that have a fit."""
        return list(dict.fromkeys(fit.cell for fit in self.fits))


@dataclass(frozen=True, order=True)
class Stage:
    """A job of the dashboard's background build. Lower ranks come first, and analyses may share a stage."""

    rank: int
    title: str
    every_subset: bool = False  # its request has the main algorithm on every standard subset, not only on `all`


COMMON_QUESTIONS = Stage(20, "Subsets, transfer and the choice of assays", every_subset=True)


@dataclass(frozen=True)
class Analysis:
    """A question that `build --with NAME` answers."""

    name: str
    stage: Stage
    tasks: Callable[[Study, Request], Iterable[AnyTask]]
    table: Callable[[Study], pd.DataFrame]  # a summary of its stored results, for `export`
    applies: Callable[[Study], bool] = lambda study: True  # whether the background build includes it
    on_demand: Callable[[Study], Iterable[AnyTask]] = lambda study: ()  # what only a page or a command asks for


def stacked(study: Study, tables: Iterable[tuple[dict[str, Any], Result, pd.DataFrame]]) -> pd.DataFrame:
    """Results' tables as one summary table, each after the labels that tell it apart."""
    labelled = [
        pd.DataFrame(labels, index=table.index).join(table).assign(data=study.provenance, method=result.method)
        for labels, result, table in tables
    ]
    return pd.concat(labelled, ignore_index=True) if labelled else pd.DataFrame()
