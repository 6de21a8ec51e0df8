"""Learning a distribution, and estimating what a sample has not shown."""
