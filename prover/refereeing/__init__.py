"""``referee``: a .tex file, then its links with their conditions, then a report.

``paper/`` finds the steps, ``reading/`` makes statements of them, and ``deciding/`` decides those.
"""
