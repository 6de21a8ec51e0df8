"""Checked results as text, LaTeX and a graph. Nothing here bears on a verdict."""
