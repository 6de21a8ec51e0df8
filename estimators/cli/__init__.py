"""The commands that this package adds to ``pegprover``. They import little until run."""
