"""Aggregates over all entries or the first ones, read as totals and as sums before i."""

from collections.abc import Callable
from dataclasses import replace

from prover.kernel.atoms import Before
from prover.kernel.neighbours import wrapped
from prover.kernel.partial_sums import BEFORE
from prover.kernel.terms import FIRST, PREVIOUS, Index, Reduce, Term, at_index
from prover.language import build
from prover.render.coq.assumptions import Assumptions
from prover.render.coq.facts import Value
from prover.render.coq.functions import SHAPES
from prover.render.coq.notation import AGGREGATES, ATOM
from prover.render.coq.places import HAS_NEXT, at_first
from prover.render.coq.refusals import demand, quoted
from prover.render.coq.script import at_each, call, of_entry


def aggregate(scope: Assumptions, term: Reduce) -> Value:
    """Its body has no index but its own. The scope assumes nothing of the entry in hand."""
    length = scope.notation.length_term
    last = term.range.ends[1] if term.range.ends else length
    if last == length:
        return scope.total(term.kind, scope.value(term.body))
    if last == PREVIOUS:
        return _on_circle(scope, term, "Hi", _before)
    if last == build.minus(length, FIRST):
        return _on_circle(scope, term, "(last_entry Hn)", _but_last)
    none = scope.number(0 if term.kind == "sum" else 1)
    if last == Index():
        parts = [scope.value(replace(term, range=BEFORE)), scope.value(term.body)]
    elif last == FIRST:
        parts = [none, scope.value(at_first(term.body))]
    else:
        return none
    return scope.plus(parts) if term.kind == "sum" else scope.product(parts)


def _on_circle(
    scope: Assumptions, term: Reduce, is_short: str, read: Callable[[Assumptions, Reduce], Value]
) -> Value:
    """Reads an aggregate whose range ``is_short`` of n, so that each entry has a next one."""
    if (body := wrapped(term.body, scope.notation.length_term)) == term.body:
        return read(scope, term)
    entry, inner = scope.value(body), scope.with_next()
    written = inner.value(term.body)
    each = call(
        "with_next", is_short, at_each(inner.discharged(HAS_NEXT, inner.same(written, entry)))
    )
    law = call(f"{AGGREGATES[term.kind]}_same", of_entry(written.text), of_entry(entry.text), each)
    return scope.equal("", law, read(scope, replace(term, body=body)))


def _but_last(scope: Assumptions, term: Reduce) -> Value:
    demand(term.kind == "sum", f"it has no law for {quoted(term)}")
    law = call("sum_but_last", of_entry(scope.notation(term.body, ATOM)), "Hn")
    whole = scope.value(Reduce("sum", term.body))
    return scope.equal("", law, scope.minus(whole, at_last(scope, term.body)))


def _before(scope: Assumptions, term: Reduce) -> Value:
    """The sum or product of the entries before the one in hand."""
    body = scope.value(term.body)
    entry = scope.written(body.poly)
    if term.kind == "sum" and not body.poly.varies:
        whole = scope.product([entry, scope.value(PREVIOUS)])
        whole = scope.equal("", call("sum_constant i", entry.text), whole)
    elif term.kind == "sum" and len(body.poly) == 1:
        # Factors that all entries share are taken out, as they are of a whole sum.
        shared, atom = SHAPES.factored("sum", body.poly)
        outside, inside = scope.written(shared), scope.written(atom.parts[0])
        entry = scope.times(outside, inside)
        whole = scope.times(outside, scope.quantity(Before(term, inside.poly, signed=True)))
        whole = scope.equal("", call("sum_times i", outside.text, of_entry(inside.text)), whole)
    else:
        whole = scope.quantity(Before(term, body.poly, signed=True))
    each = call("earlier Hi", at_each(scope.same(body, entry)))
    law = call(f"{AGGREGATES[term.kind]}_same", of_entry(body.text), of_entry(entry.text), each)
    return scope.equal("", law, whole)


def at_last(scope: Assumptions, term: Term) -> Value:
    """The value of the term's text with the last index put in. Coq's is pred n."""
    there = scope.value(at_index(term, scope.notation.length_term))
    text = call(of_entry(scope.notation(term, ATOM)), "(pred n)")
    tactic = "cbv beta; rewrite ?(last_index Hn), ?(before_last Hn); reflexivity"
    return scope.equal(text, scope.fact_by(f"{text} = {there.text}", tactic), there)
