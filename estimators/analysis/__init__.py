"""Analyses of testers: sympy derives the moments, and the prover decides the inequalities.

``statistic.analyze`` takes a user's statistic. ``identity``, ``closeness``, ``collisions`` and
``learning`` are worked analyses. Each returns a ``record.Analysis``, a list of steps whose prose
has formulas in backticks, where @p is the whole vector p and not an entry.

"The chapter" is G. and P. Valiant's, in Beyond the Worst-Case Analysis of Algorithms, and "the
lecture" is C. Canonne's. A *cell* is a label, and the *gap* is the statistic's mean less its mean
under the null.
"""
