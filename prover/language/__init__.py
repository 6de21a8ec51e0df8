"""From text, LaTeX, sympy or rows to a Statement, and from the kernel's forms back to text.

Start at ``reading``. It has ``plain_texts``, ``latex`` or ``from_sympy`` put each relation into a
``draft``. There terms are *in letters*: every name is a bare ``Var``, whatever it will turn out to
be (see ``letters``). ``finishing`` then runs the passes that settle subscripts, ranges, roles and
domains. Where two readings remain, the wider is taken and noted in ``guesses``, or else ``doubts``
refuses the statement. docs/language.md states every convention.

The way back is ``printing`` for terms, ``spelling`` for normal forms and ``certificate_json`` for
whole results.
"""
