"""The pixels and weights that a .hic, .cool or .mcool file stores, under its own chromosome names."""

import math
import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..genome.arrays import Array
from .signatures import binary_format, is_gzipped

# Weights that balance a map, in order of preference. Juicer's VC only divides by coverage, and INTER_ weights are
# made from contacts between chromosomes.
_BALANCING = ("weight", "ICE", "SCALE", "KR", "GW_ICE", "GW_SCALE", "GW_KR")
_COOLER_GROUPS = ("chroms", "bins", "pixels", "indexes")
_COOLER_ATTRIBUTES = {"format": "HDF5::Cooler", "format-version": 2}
_FILES_KEPT = 16
_ONE_READER = threading.RLock()  # HDF5 is not safe in threads


class Pixels(NamedTuple):
    """The entries of a map's upper triangle that are not zero. Bins are counted from the chromosome's start."""

    rows: Array
    columns: Array
    values: Array


def _coolers(group: Any) -> Iterator[Any]:
    """The maps in an HDF5 group, at any depth."""
    if all(name in group for name in _COOLER_GROUPS):
        yield group
    else:
        for member in group.values():
            if hasattr(member, "values"):
                yield from _coolers(member)


@dataclass(frozen=True)
class MapFile:
    """One state of a file, so that what is derived from it can be cached. `map_file` makes it."""

    path: Path
    stamp: tuple[int, int]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with _ONE_READER:
                yield
        except (OSError, RuntimeError, ValueError, IndexError, KeyError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{self.path.name} is a truncated or damaged contact map ({cause}).") from error

    @cached_property
    def _links(self) -> str:
        """A folder that is removed with this object, whenever the cache lets go of it."""
        folder = tempfile.mkdtemp(prefix="loopscope-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder

    def _cooler_address(self, cooler: Any) -> str:
        """hictkpy refuses the maps of early converters, which state no version. A file of links to them adds one."""
        import h5py

        if all(name in cooler.attrs for name in _COOLER_ATTRIBUTES):
            return f"{self.path}::{cooler.name}"
        size = cooler.attrs["bin-size"]
        address = f"{self._links}/{size}.cool"
        with h5py.File(address, "w") as links:
            links.attrs.update({**_COOLER_ATTRIBUTES, "bin-type": "fixed", "bin-size": size})
            for name in _COOLER_GROUPS:
                links[name] = h5py.ExternalLink(str(self.path), cooler[name].name)
        return address

    @cached_property
    def _addresses(self) -> dict[int, str]:
        """Where hictkpy finds each resolution."""
        import h5py
        import hictkpy

        kind = binary_format(self.path)
        if kind not in ("hic", "HDF5"):
            raise InputError(f"{self.path.name} is not a .hic, .cool or .mcool contact map.")
        if is_gzipped(self.path):
            raise InputError(f"{self.path.name} is gzipped, which a contact map must not be. Unpack it.")
        with self._reading():
            if kind == "hic":
                with hictkpy.MultiResFile(self.path) as hic:
                    found = [(int(size), str(self.path)) for size in hic.resolutions()]
            else:
                with h5py.File(self.path) as root:
                    even = [each for each in _coolers(root) if isinstance(each.attrs.get("bin-size"), np.integer)]
                    found = [(int(each.attrs["bin-size"]), self._cooler_address(each)) for each in even]
        addresses = {size: address for size, address in sorted(found) if size}
        if not addresses:
            raise InputError(f"{self.path.name} holds no contact map with bins of one size.")
        if len(addresses) < len(found):
            raise InputError(f"{self.path.name} holds several samples' maps. Give one sample's .cool or .mcool.")
        return addresses

    @property
    def resolutions(self) -> list[int]:
        """The stored bin sizes, from the finest."""
        return list(self._addresses)

    @contextmanager
    def _opened(self, resolution: int) -> Iterator[Any]:
        import hictkpy

        address = self._addresses[resolution]
        with self._reading(), hictkpy.File(address, resolution) as file:
            yield file

    @cached_property
    def lengths(self) -> dict[str, int]:
        """Of the chromosomes, in the file's order."""
        with self._opened(self.resolutions[-1]) as file:
            return dict(file.chromosomes())

    def bins(self, chrom: str, resolution: int) -> int:
        """How many the chromosome has."""
        return math.ceil(self.lengths[chrom] / resolution)

    def _first_bin(self, chrom: str, resolution: int) -> int:
        names = list(self.lengths)
        return sum(self.bins(earlier, resolution) for earlier in names[: names.index(chrom)])

    def weight_names(self, resolution: int) -> list[str]:
        """The stored weights that balance the map, the preferred first."""
        with self._opened(resolution) as file:
            return [name for name in _BALANCING if name in file.avail_normalizations()]

    def biases(self, chrom: str, resolution: int, name: str) -> Array:
        """What the stored weights divide each bin's contacts by, or NaN where they leave a bin out."""
        first = self._first_bin(chrom, resolution)
        with self._opened(resolution) as file:
            biases = file.weights(name, divisive=True)[first : first + self.bins(chrom, resolution)]
        return np.where(np.isfinite(biases) & (biases > 0), biases, np.nan)

    def pixels(self, chrom: str, resolution: int, rows: range, stop: int, depth: int) -> Pixels:
        """Those of the `rows` that lie before the column `stop` and at most `depth` bins from the diagonal."""
        first, length = self._first_bin(chrom, resolution), self.lengths[chrom]
        ranges = [f"{chrom}\t{rows.start * resolution}\t{min(end * resolution, length)}" for end in (rows.stop, stop)]
        with self._opened(resolution) as file:
            table = file.fetch(*ranges, query_type="BED", count_type="float64", diagonal_band_width=depth + 1)
            table = table.to_arrow()
        row, column = (table[name].to_numpy().astype(np.int64) - first for name in ("bin1_id", "bin2_id"))
        return Pixels(row, column, table["count"].to_numpy())


_kept_file = lru_cache(_FILES_KEPT)(MapFile)


def map_file(path: Path) -> MapFile:
    """The file as it is now."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    state = path.stat()
    return _kept_file(path.resolve(), (state.st_mtime_ns, state.st_size))
