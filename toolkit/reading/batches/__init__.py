"""The reader of batches: it turns files, folders and manifests into jobs, one for each problem.

`jobs_for` in `folders.py` is the way in.
"""
