"""Tasks, their stored results, and the workers that compute them. It knows a study only as a `Workspace`."""
