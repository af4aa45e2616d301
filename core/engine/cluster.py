"""A Dask cluster as an executor. Its workers must see the study at the same path."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from ..errors import InputError

_WORKER_WAIT = 3600  # seconds; batch systems may queue the workers for long


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many tasks to keep in flight."""
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('--scheduler needs Dask. In the checkout, run: pip install ".[cluster]"') from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_WAIT)
        except TimeoutError as error:
            raise InputError(f"No worker joined the scheduler at {address} within an hour.") from error
        # The scheduler queues what its workers cannot take yet, so those that join later get work too.
        yield client.get_executor(pure=False), max(64, 2 * sum(client.nthreads().values()))
