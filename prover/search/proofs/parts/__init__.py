"""Proofs that take a part of the range as a sequence of its own: the pairs, or all but an entry.

``restriction`` proves a statement about fresh sequences and puts it on the part. ``others``,
``pairs``, ``weights`` and ``centring`` turn a goal into such a statement. ``complements`` has one
fact that comes from it.
"""
