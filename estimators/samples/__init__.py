"""Samples: counts, fingerprints, and the files that hold them.

``reading`` leads a file through these steps. ``opening`` makes it a ``grid`` of text cells.
``table`` finds its ``header`` and its ``columns``, and ``layout`` which of those hold the labels,
the counts and the sites. DuckDB does the ``counting``. ``tidying`` then mends the names, leaves out
``totals`` and runs the ``checks``. Data in memory needs only ``tally``.
"""
