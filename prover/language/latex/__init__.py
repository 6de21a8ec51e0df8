"""LaTeX as people type it: tokens, then a grammar, then what the tree means."""
