"""The genome and genes that UCSC offers for each named assembly.

A study names them by their URLs, which hold for whoever receives it. They are kept in the user's cache.
"""

import os
from typing import NamedTuple

from ..io.chrom_sizes import NAMED

MIRROR_VARIABLE = "LOOPSCOPE_UCSC"
_SERVER = "https://hgdownload.soe.ucsc.edu"
_CURATED_GENES = "database/ncbiRefSeqCurated.txt.gz"


class _Offer(NamedTuple):
    genome_megabytes: int  # roughly, to be stated before the server is asked
    genes: str = _CURATED_GENES
    genes_megabytes: int = 10


_OFFERS = {
    "hg19": _Offer(820),
    "hg38": _Offer(840),
    "hs1": _Offer(810, "bigZips/genes/hs1.ncbiRefSeq.gtf.gz", 80),
    "mm10": _Offer(710),
    "mm39": _Offer(710),
    "dm6": _Offer(40),
    "danRer11": _Offer(450, "bigZips/genes/danRer11.ncbiRefSeq.gtf.gz", 20),
}


class UcscFile(NamedTuple):
    """One of the files. Its `role` is its key in the study file."""

    assembly: str
    role: str
    url: str
    megabytes: int

    @property
    def mirrored_url(self) -> str:
        """Where this user gets it."""
        return os.environ.get(MIRROR_VARIABLE, _SERVER).rstrip("/") + self.url.removeprefix(_SERVER)


def ucsc_files(assembly: str | None) -> list[UcscFile]:
    """The genome and the genes; nothing for an assembly that is not known by name."""
    name = NAMED.get((assembly or "").lower())
    if name is None:
        return []
    offer, folder = _OFFERS[name], f"{_SERVER}/goldenPath/{name}"
    return [
        UcscFile(name, "genome", f"{folder}/bigZips/{name}.2bit", offer.genome_megabytes),
        UcscFile(name, "genes", f"{folder}/{offer.genes}", offer.genes_megabytes),
    ]


UCSC_FILES = {file.url: file for assembly in _OFFERS for file in ucsc_files(assembly)}
