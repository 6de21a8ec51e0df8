"""HTML: typeset documents for notebooks, and the page on which the game is played."""
