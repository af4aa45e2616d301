"""Stated limits. Input past one is refused before it is processed."""

from ..errors import InputError
from .memory import available_memory as available_memory

GB = 10**9
MAX_TEXT_BYTES = 4 * GB
MAX_WORKBOOK_BYTES = 1 * GB
MAX_UPLOAD_BYTES = 50 * GB
MAX_CANDIDATES = 20_000_000
MAX_QUEUED_JOBS = 50


def require_memory(needed: float, job: str, remedy: str) -> None:
    """Refuses a job that needs more bytes than are free, and names the remedy."""
    free = available_memory()
    if needed > free:
        raise InputError(
            f"{job} needs about {needed / GB:.1f} GB of memory and {free / GB:.1f} GB is free, counting any limit of "
            f"a container, a batch job or ulimit. {remedy}"
        )
