"""The limits on statements and certificates. docs/language.md lists them for users."""

CHARACTERS = 500_000
CERTIFICATE_CHARACTERS = 200_000_000
NESTING = 100
NODES = 200_000
DIGITS = 5_000
EXPANDED_TERMS = 2_000
EXPANDED_POWER = 64
PARAMETERS = 12
EXPONENT_TERMS = 500
EXPONENT_DEGREE = 32
SECONDS_A_SIGN = 10
# Where the index is itself a factor, a counterexample is evaluated entry by entry.
INDEXED_ENTRIES = 1_000
