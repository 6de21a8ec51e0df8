"""Terms rewritten so that Coq has a text for them, or keeps the text that they have."""

from prover.kernel.definitions import meaning_of
from prover.kernel.functions import INDICATORS
from prover.kernel.statement import Statement
from prover.kernel.terms import Apply, Defined, Entry, Inv, Mul, Reduce, Term
from prover.language import build


def sealed(term: Term) -> Term:
    """The term in a product of its own, which is written as the term is in any surroundings.

    So Coq's text of a formula at a sealed value is that of the formula, with the value put in.
    """
    return Mul((term,))


def unfolded(term: Term, statement: Statement) -> Term:
    """What a term stands for if Coq has no word for it, and else the term itself."""
    match term:
        case Mul((only,)):
            return unfolded(only, statement)
        case Defined(kind) if kind not in ("mean", "norm"):
            return unfolded(meaning_of(term), statement)
        case Apply("log_base", (operand, base)):
            return Mul((Apply("log", (operand,)), Inv(Apply("log", (base,)))))
        case Apply("greatest" | "least" as extreme, (*earlier, last)) if len(earlier) > 1:
            return Apply(extreme, (Apply(extreme, tuple(earlier)), last))
        case Apply(">" | ">=" as op, (left, right)):
            return Apply(op.replace(">", "<"), (right, left))
        case Reduce("sum", body, within) if (mark := within.condition) and not within.ends:
            is_member = isinstance(mark, Entry) and mark.name in statement.subsets
            if not (is_member or (isinstance(mark, Apply) and mark.function in INDICATORS)):
                mark = Apply("!=", (mark, build.number(0)))
            return Reduce("sum", Mul((mark, body)))
    return term
