"""From text, LaTeX, sympy or rows to a Statement, and from the kernel's forms back to text."""
