"""LaTeX as people type it.

``tokens`` splits a text by the ``lexicon``, ``clauses`` parts its claim from its conditions, and
the ``grammar`` makes each a ``tree``. A ``survey`` of all trees shows what each letter is used as.
With that, ``lowering`` turns trees into terms, and ``texts`` puts them into the draft.
"""
