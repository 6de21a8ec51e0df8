"""Analyses of testers: sympy derives the moments, and the prover decides the inequalities."""
