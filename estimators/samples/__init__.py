"""Samples: counts, fingerprints, and the files that hold them.

A file goes one way: grid (cells) -> table (header, columns) -> layout -> counting -> tidying.
"""
