"""Sessions for IGV's desktop program."""

from collections.abc import Iterable
from typing import NamedTuple
from xml.etree import ElementTree

_SESSION_FORMAT = "8"
# IGV tells a format by the file's name.
_ENDINGS = (".bigwig", ".bw", ".bigbed", ".bb", ".bam", ".bedgraph", ".wig", ".bed", ".narrowpeak", ".broadpeak")


class Resource(NamedTuple):
    """A file to open as a track. A relative path starts from the session's folder."""

    path: str
    name: str


def igv_opens(file_name: str) -> bool:
    """Whether IGV knows a track by this name."""
    return file_name.lower().removesuffix(".gz").endswith(_ENDINGS)


def igv_session(genome: str, resources: Iterable[Resource]) -> bytes:
    """`genome` is one of IGV's, such as hg19, or the path of a chrom.sizes file."""
    session = ElementTree.Element("Session", genome=genome, locus="All", version=_SESSION_FORMAT)
    listed = ElementTree.SubElement(session, "Resources")
    for resource in resources:
        ElementTree.SubElement(listed, "Resource", path=resource.path, name=resource.name)
    ElementTree.indent(session)
    return bytes(ElementTree.tostring(session, "UTF-8", xml_declaration=True)) + b"\n"
