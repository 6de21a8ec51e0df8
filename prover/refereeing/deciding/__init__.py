"""From the statements that a step may be read as to a finding on it."""
