"""Seeded, resumable jobs, run in this process, on local workers or on a Dask cluster."""
