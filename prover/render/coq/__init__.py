"""Proofs as files that Coq checks, for readers who would rather not trust our kernel.

``theorem`` states the claim, in the words of ``notation`` and ``names``, under the ``conditions``
that make it defined. The rest replays the proof. It works out the kernel's normal forms again, each
beside a Coq term that justifies it, and leaves Coq no search to do. So it knows before Coq runs
that the file will be accepted, and otherwise refuses.

Read ``script``, ``atoms`` and ``facts`` first. Then come the layers of the scope in which a rule
works, each a subclass of the one before: ``forms``, ``functions``, ``totals``, ``rewriting``,
``signs``, ``deduction``, ``assumptions`` and ``scope``. The last reads terms, with ``places``,
``ranges`` and ``double_sums``. ``replay`` takes the steps through the ``rules/``, ``claim`` ends
the proof, and ``export`` puts the file together.

The lemmas that they cite are in ``library/``. Where a lemma asks for a computation to come out
true, its argument is ``eq_refl``, or for a long one ``_``, which the tactic ``computed`` fills.
"""

from prover.render.coq.export import to_coq

__all__ = ["to_coq"]
