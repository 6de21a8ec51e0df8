"""The trusted part: what a statement means, and the exact check of a certificate.

What is claimed: terms, functions, definitions, statement, fold.
Reading a term for a proof: atoms, algebra, meaning, signs, aggregates, inference, places,
neighbours, partial_sums, context.
Checking a proof: steps, parts, rules, derivation, certificate.
Counterexamples: evaluation, enclosure, valuation, balls.
Only parameters bring in ratios and region. Only real_arithmetic uses z3. No file uses floats.
sizes holds limits, on which no verdict rests.
"""
