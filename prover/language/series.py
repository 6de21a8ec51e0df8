"""Infinite series, read through their partial sums.

A weak inequality between continuous functions of some series holds if it does for all their partial
sums. So a proof of the finite statement stands. A counterexample to it mostly does not.
"""

from dataclasses import replace

from prover.errors import CertificateError, InputError
from prover.kernel.context import Context
from prover.kernel.functions import INDICATORS
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Apply, Call, Index, Range, Reduce, Term, Var
from prover.language import build, vocabulary
from prover.language.draft import Draft, is_series
from prover.language.letters import LENGTH, Clause

_JUMPS = frozenset({*INDICATORS, "floor", "ceil"})
_ADVICE = "write a finite range"


def cut_off(draft: Draft) -> None:
    """End every series at one new letter, or refuse the statement if the limit might not follow."""
    series = [x for x in draft.walk() if is_series(x)]
    if not series:
        return
    if draft.cyclic:
        raise vocabulary.outside("cyclic indices in an infinite series", series[0].place, _ADVICE)
    names = {name for node in draft.walk() if not node.args for name in node.names()}
    names |= {x.letter for x in draft.walk() if isinstance(x, Reduce)}
    end = draft.series_end = Var(vocabulary.fresh("NML", names | draft.roles.keys()))
    for clause in draft.clauses:
        for side in clause.relation.sides:
            _refuse_outside_series(side)
    for clause in draft.claim:
        if clause.relation.op not in ("<=", ">=", "<~", ">~"):
            what = "strict inequalities and equations between infinite series"
            raise vocabulary.outside(what, series[0].place, "write <=")
    draft.hypotheses = [_for_partial_sums(clause) for clause in draft.hypotheses]
    draft.change(lambda clause: clause.changed(lambda term: _cut(term, end)))


def _has_series(term: Term) -> bool:
    return any(map(is_series, term.walk()))


def _refuse_outside_series(term: Term) -> None:
    """Refuses a side that is anything but a continuous function of series and numbers."""
    if isinstance(term, Reduce) and is_series(term) and term.kind in ("sum", "prod"):
        first = term.args[term.bound]
        if first.names() or any(map(_has_series, term.args)) or LENGTH in term.walk():
            raise vocabulary.outside(
                "tails of infinite series, and series of series", term.place, _ADVICE
            )
        if any(x.bound and not (isinstance(x, Reduce) and x.range.ends) for x in term.body.walk()):
            raise vocabulary.outside("totals within an infinite series", term.place, _ADVICE)
    elif _has_series(term) and not term.bound:
        if isinstance(term, Call) or (isinstance(term, Apply) and term.function in _JUMPS):
            raise vocabulary.outside(
                "functions of an infinite series that may jump", term.place, _ADVICE
            )
        for operand in term.args:
            _refuse_outside_series(operand)
    elif term == LENGTH or any(x.bound for x in term.walk()):
        raise vocabulary.outside("other aggregates beside infinite series", term.place, _ADVICE)


def _for_partial_sums(clause: Clause) -> Clause:
    """What a hypothesis says of partial sums. Of one on a series, only an upper bound does."""
    relation = clause.relation
    if not any(map(_has_series, relation.sides)):
        return clause
    orders = build.both_ways(relation) if relation.op == "==" else [relation.sides]
    for small, big in orders:
        if isinstance(small, Reduce) and small.kind == "sum" and not _has_series(big):
            if relation.op != "!=":
                return replace(clause, relation=Relation(small, "<=", big))
    what = "hypotheses on infinite series, but for upper bounds on one,"
    raise vocabulary.outside(what, relation.left.place, _ADVICE)


def _cut(term: Term, end: Term) -> Term:
    """The term with ``end`` for the upper limit of each series."""

    def change(part: Term) -> Term | None:
        if isinstance(part, Reduce) and part.range.ends and is_series(part):
            return replace(part, range=Range((part.range.ends[0], end), part.range.condition))
        return None

    return build.rewrite(term, change)


def refuse_falling_sums(statement: Statement) -> None:
    """Refuses a bound on a series with a negative term, whose partial sums may exceed it."""
    context = Context(statement, [h for h in statement.hypotheses if not _has_aggregate(h)])
    for hypothesis in filter(_has_aggregate, statement.hypotheses):
        if not _only_grows(context, hypothesis.sides[0]):
            raise InputError("a hypothesis bounds an infinite series whose terms may be negative")


def is_refuted_too(statement: Statement, link: Relation) -> bool:
    """Whether a counterexample to this link about partial sums is one for the series.

    It is if its last entry may be repeated, and if that only makes matters worse.
    """
    context, (small, big) = Context.of(statement), link.sides
    is_free = not any(
        _has_aggregate(h) or h.neighbours or Index() in h.walk() for h in statement.hypotheses
    )
    is_plain = not any(x.bound or x == Var(statement.length) for x in big.walk())
    return is_free and is_plain and not link.up_to_constant and _only_grows(context, small)


def _has_aggregate(relation: Relation) -> bool:
    return any(x.bound and not x.free for x in relation.walk())


def _only_grows(context: Context, term: Term) -> bool:
    """Whether it is a sum of terms that are never negative."""
    if not (isinstance(term, Reduce) and term.kind == "sum"):
        return False
    try:
        return context.domain(context.value(term.body)) != "real"
    except CertificateError:
        return False
