"""A cell line's contact map. It is only checked here; the browser reads the squares that it draws."""

from pathlib import Path

import pandas as pd

from ...genome.assembly import Assembly
from ...io.contacts import check_contacts
from ...io.report import Report
from .one_file import OneFile


def _check(path: Path, assembly: Assembly) -> tuple[pd.DataFrame, Report]:
    return pd.DataFrame(), check_contacts(path, assembly)


CONTACTS = OneFile("contacts", _check, r"\.m?cool$", per_cell_line=True)
