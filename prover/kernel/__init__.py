"""The trusted part: what a statement means, and the exact check of a certificate.

Read it in this order: syntax, algebra, meaning, context, rules, valuation, certificate.
It uses no floats and no solver. Irrational constants are compared in ball arithmetic (balls).
"""
