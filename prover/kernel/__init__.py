"""The trusted part: what a statement means, and the exact check of a certificate.

Read it in this order: syntax, algebra, meaning, context, rules, valuation, certificate. It uses no
floats. Irrational constants are compared in ball arithmetic (balls). Only parameters bring in
ratios and region, and with them z3. sizes holds limits, on which no verdict rests.
"""
