"""Limits on memory, from copies of the kernel's files and from real limits on a child process."""

import os
import subprocess
import sys

import pyarrow as pa
import pytest
from xgboost.core import XGBoostError

from loopscope.core.errors import InputError
from loopscope.core.io import memory

V1 = ("4:memory:", "cgroup cgroup rw,memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_", 2**63 - 4096)
V2 = ("0::", "cgroup2 cgroup2 rw", "memory.max", "memory.current", "", "max")


@pytest.fixture
def process(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_PROCESS", tmp_path)
    for name in [name for name in os.environ if name.startswith("SLURM_")]:
        monkeypatch.delenv(name)
    return tmp_path


@pytest.mark.parametrize("version", [V1, V2])
@pytest.mark.parametrize(("mounted", "job"), [("/", "job"), ("/job", "")], ids=["batch job", "container"])
def test_a_parents_limit_counts_and_cached_files_do_not(process, monkeypatch, version, mounted, job):
    membership, system, limit, usage, total, unlimited = version
    (process / "cgroup").write_text(f"2:cpu:/\n{membership}/job/step\n")
    (process / "mountinfo").write_text(f"40 36 0:36 {mounted} {process}/tree rw shared:9 - {system}\n")
    parent = process / "tree" / job
    (parent / "step").mkdir(parents=True)
    (parent / "step" / limit).write_text(f"{unlimited}\n")
    (parent / limit).write_text("9000\n")
    (parent / usage).write_text("5000\n")
    (parent / "memory.stat").write_text(f"anon 2000\n{total}active_file 1000\n{total}inactive_file 2000\n")
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "1")
    assert memory.available_memory() == 7000


@pytest.mark.parametrize("variables", [{"MEM_PER_NODE": 8}, {"MEM_PER_CPU": 2, "CPUS_ON_NODE": 4}])
def test_slurms_variables_count_without_a_cgroup(process, monkeypatch, variables):
    used = memory.psutil.Process().memory_info()._replace(rss=2**20)
    monkeypatch.setattr(memory.psutil.Process, "memory_info", lambda _: used)
    for name, value in variables.items():
        monkeypatch.setenv(f"SLURM_{name}", str(value))
    assert memory.available_memory() == 7 * 2**20


@pytest.mark.parametrize("flag", ["-v", "-d"])
def test_ulimit_counts(flag):
    code = "from loopscope.core.io.memory import available_memory; print(available_memory())"
    free = subprocess.check_output(["bash", "-c", f'ulimit {flag} 200000; "$0" -c "$1"', sys.executable, code])
    assert 50e6 < int(free) < 200_000 * 1024


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        XGBoostError("bad_malloc: Failed to allocate 4000 bytes."),
        XGBoostError("std::bad_alloc"),
        pa.ArrowMemoryError("malloc of size 64 failed"),
        pa.ArrowException("Unknown error: Failed to launch worker thread: Resource temporarily unavailable"),
        RuntimeError("can't start new thread"),
        ImportError("libarrow.so: failed to map segment from shared object"),
    ],
)
def test_each_librarys_way_of_running_out_is_explained(error):
    with pytest.raises(InputError, match=r"ran out of memory \(Training\)"), memory.explained("Training"):
        raise error


def test_other_errors_pass():
    with pytest.raises(XGBoostError), memory.explained():
        raise XGBoostError("Invalid parameter")
