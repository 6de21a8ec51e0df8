"""Tests of identity, uniformity, closeness, homogeneity and coins, and distances.

A default test builds a *null*, which can simulate samples and score them. A *surprise* is -log of a
rough p-value for one *sign* of a difference, and the score combines the surprises. Only
``calibration`` gives a true p-value. Labels that are exchangeable under the null form a *class*,
and *work* is a cost in counts drawn. docs/testing.md has the proofs.
"""
