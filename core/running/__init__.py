"""Builds many tasks at once: in this process, in worker processes, or on a Dask cluster."""
