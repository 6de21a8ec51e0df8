"""Tests of identity, uniformity, closeness and coins."""
