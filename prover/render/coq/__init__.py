"""Proofs as files that Coq checks, for readers who would rather not trust our kernel.

``theorem`` states the claim. The rest replays the proof: it computes each normal form beside a Coq
term that justifies it, and so knows before Coq runs that every call of ``lra`` will succeed.
"""

from prover.render.coq.export import to_coq

__all__ = ["to_coq"]
