"""The untrusted part: it looks for proofs and counterexamples, and the kernel judges them."""
