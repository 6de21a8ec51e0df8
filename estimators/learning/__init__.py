"""Learning a distribution, and estimating what a sample has not shown.

``learned.learn`` and ``spectrum.unseen`` are the ways in, and docs/learning.md has the method. The
words used throughout:

    fingerprint  how many labels have each count
    spectrum     how many labels, seen or not, have each probability; a ``Histogram`` holds one
    rate         a label's probability times the number of draws, which is its expected count
    light        of a count: small enough to be fitted with the others; the rest are heavy
    dust         labels so rare that none would be seen twice
"""
