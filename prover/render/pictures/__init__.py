"""The peg board and the derivation graph, as SVG and TikZ."""
