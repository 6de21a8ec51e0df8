"""Exponents that are parameters or unknowns."""
