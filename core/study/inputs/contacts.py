"""A cell line's contact map. It is only checked here; the browser reads the squares that it draws."""

from pathlib import Path

import pandas as pd

from ...genome.assembly import Assembly
from ...io.contacts import check_contacts
from ...io.report import Report
from .head import Head
from .kind import Fit
from .one_file import OneFile


def _check(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    return pd.DataFrame(), check_contacts(path, assembly)


def _fits(head: Head) -> Fit:
    if head.start.binary == "hic":
        return Fit.CERTAIN
    return Fit.IF_NAMED if head.start.binary == "HDF5" else Fit.NO  # many things but contact maps are kept in HDF5


CONTACTS = OneFile("contacts", _check, r"\.(m?cool|hic)$", per_cell_line=True, fits=_fits)
