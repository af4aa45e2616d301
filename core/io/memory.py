"""How much memory this process may still take, and how running out of it shows."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from ..errors import InputError

_PROCESS = Path("/proc/self")
_MEBIBYTE = 2**20  # SLURM's unit
_LIBRARY_ROOM = 256 * _MEBIBYTE  # to load XGBoost and SciPy, and for their threads' stacks and buffers
_NO_LIMIT = 2**62  # cgroup v1 writes a number above this for none
# As XGBoost, Arrow, Python's threads and the loader of libraries say it.
_OUT_OF_MEMORY = re.compile(
    "bad_malloc|bad_alloc|Failed to launch worker thread|can't start new thread|failed to map segment"
    "|Cannot allocate memory"
)


class _Cgroup(NamedTuple):
    """The names that one version of cgroups uses."""

    controller: str
    limit: str
    usage: str
    cached: tuple[str, ...]  # in memory.stat; cached files count as used, but give way


_CGROUPS = {
    "cgroup": _Cgroup(
        "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")
    ),
    "cgroup2": _Cgroup("", "memory.max", "memory.current", ("active_file", "inactive_file")),
}


def _cgroup_folders() -> Iterator[tuple[Path, _Cgroup]]:
    """This process's cgroups and their parents. A container mounts only its own part of the tree."""
    try:
        memberships = [line.split(":", 2) for line in (_PROCESS / "cgroup").read_text("latin-1").splitlines()]
        mounts = (_PROCESS / "mountinfo").read_text("latin-1").splitlines()
    except OSError:  # not Linux
        return
    for mount in mounts:
        place, _, system = mount.partition(" - ")
        kind = _CGROUPS.get(system.split()[0])
        root, mount_point = place.split()[3:5]
        for _, controllers, group in memberships:
            if kind and kind.controller in controllers.split(",") and Path(group).is_relative_to(root):
                own = Path(group).relative_to(root)
                yield from ((mount_point / level, kind) for level in (own, *own.parents))


def _free_in_cgroups() -> Iterator[int]:
    for folder, kind in _cgroup_folders():
        with suppress(OSError, ValueError):  # no such file, or "max": no limit here
            limit = int((folder / kind.limit).read_text())
            if limit < _NO_LIMIT:
                yield limit - _used_in_cgroup(folder, kind)


def _used_in_cgroup(folder: Path, kind: _Cgroup) -> int:
    used = 0
    with suppress(OSError):  # sandboxes may give the limit alone
        used = int((folder / kind.usage).read_text())
        counts = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
        used -= sum(int(counts.get(name, 0)) for name in kind.cached)
    return used


def _free_in_slurm_job() -> Iterator[int]:
    def number(name: str) -> int:
        text = os.environ.get(name, "")
        return int(text) if text.isdecimal() else 0

    granted = number("SLURM_MEM_PER_NODE") or number("SLURM_MEM_PER_CPU") * (number("SLURM_CPUS_ON_NODE") or 1)
    if granted:
        yield granted * _MEBIBYTE - psutil.Process().memory_info().rss


def _free_under_ulimit() -> Iterator[int]:
    if psutil.LINUX:
        process = psutil.Process()
        used = process.memory_info()
        for resource, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            limit, _ = process.rlimit(resource)
            if limit != psutil.RLIM_INFINITY:
                yield limit - taken


def available_memory() -> int:
    """Bytes that can be taken without swapping, and within the limits of a container, a batch job and ulimit."""
    in_job = list(_free_in_cgroups()) or list(_free_in_slurm_job())
    return max(min([int(psutil.virtual_memory().available), *in_job, *_free_under_ulimit()]), 0)


def require_library_room() -> None:
    """Close to a ulimit, native libraries crash or try for ever instead of raising an error."""
    if any(free < _LIBRARY_ROOM for free in _free_under_ulimit()):
        raise MemoryError


def is_out_of_memory(error: BaseException) -> bool:
    """Libraries say so in their own ways, and some wrap the error of another."""
    if isinstance(error, InputError):
        return False
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return True
    inner = error.__cause__ or error.__context__
    return bool(_OUT_OF_MEMORY.search(str(error))) or (inner is not None and is_out_of_memory(inner))


def out_of_memory(doing: str = "") -> str:
    """What to tell the user."""
    during = f" ({doing})" if doing else ""
    return (
        f"LoopScope ran out of memory{during}. Finished results are kept. Give it more, as by raising the limit of "
        "the batch job or of ulimit, or run again with a lower --jobs or max_loops."
    )


@contextmanager
def explained(doing: str = "") -> Iterator[None]:
    """Turns running out of memory into an `InputError`."""
    try:
        yield
    except Exception as error:
        if is_out_of_memory(error):
            raise InputError(out_of_memory(doing)) from error
        raise
