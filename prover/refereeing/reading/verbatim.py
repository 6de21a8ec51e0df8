"""A marked link as ``prove`` would read it, with the whole language and its conventions."""

from prover.refereeing.paper.conditions import Step
from prover.refereeing.paper.nodes import latex, letters, walk
from prover.refereeing.reading import shapes
from prover.refereeing.reading.givens import COMPARISONS, Given
from prover.refereeing.reading.names import UnreadableError, plain_spelling
from prover.refereeing.reading.problems import Problem


def verbatim(step: Step) -> Problem:
    """The link and its conditions as written. Raises UnreadableError if they would be misread."""
    if not step.is_marked:
        raise UnreadableError
    link = step.left + step.right
    shapes.demand_one_value(link, step.notation)
    for node in (x for x in walk(link) if x.kind == "letter"):
        if step.notation.kind(node) in ("matrix", "complex"):
            raise UnreadableError(f"{node.latex} is not a real number")
    heads, found = letters(link), []
    stated = [(k, x) for k, x in enumerate(step.premises) if x.trusted and x.source != "display"]
    heads = heads.union(*(x.letters for _, x in stated if x.is_authors and x.letters & heads))
    for index, premise in stated:
        is_plain = premise.relation in (*COMPARISONS, r"\in") and (
            premise.is_general or premise.each is not None
        )
        is_ours = premise.letters & heads and (
            premise.is_authors
            or (
                is_plain
                and premise.letters <= heads | letters(premise.right)
                and letters(premise.left) <= heads
            )
        )
        if premise.verbatim or (
            is_ours and not (premise.is_derived and letters(premise.left) & letters(premise.right))
        ):
            found.append(Given(plain_spelling(premise.text), frozenset(), index))
    left, right = plain_spelling(latex(step.left)), plain_spelling(latex(step.right))
    return Problem(left, step.relation, right, frozenset(), tuple(found), is_verbatim=True)
