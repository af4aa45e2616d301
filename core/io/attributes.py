"""The last column of a GTF or GFF3 and the INFO of a VCF, which hold separators of their own."""

import pyarrow as pa
import pyarrow.compute as pc

from .table import Table, matches

_MAX_CELLS = 100  # more than an annotation has keys and values, and far fewer than a VCF may have samples


def rest_of_row(table: Table, first: int, separator: str) -> pa.Array:
    """The cells from this column on as one text: a file saved with semicolons or spaces has split them."""
    columns = [table.text(first)]
    for column in range(first + 1, first + _MAX_CELLS):
        cells = table.text(column)
        if not matches(cells, ".").any():
            break
        columns.append(cells)
    return pc.binary_join_element_wise(*columns, pa.scalar(separator, columns[0].type))
