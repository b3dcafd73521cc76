"""Many seeds, each run by one recipe, here or on a pool of workers.

``folders`` finds the seeds, and ``tasks`` lists the work, a task for each row of the report. Before
any is run, ``file_claims`` sees that no file will be lost to another. ``dispatch`` then sends the
tasks in chunks to a pool, of processes or on Dask, where ``worker`` runs each chunk. Workers only
stage their files. The process that asked commits them in order, and writes the ``report``.

``soup_survey`` is a quicker worker for many small soups of which only the ending is wanted.
"""
