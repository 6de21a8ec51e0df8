"""The search for a counterexample. It runs in floats, and the kernel confirms."""
