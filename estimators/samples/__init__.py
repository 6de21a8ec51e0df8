"""Samples: counts, fingerprints, and the files that hold them."""
