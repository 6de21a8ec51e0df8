"""Upper bounds on brackets such as a + b or 1 - p, in a form that the boards can use."""

from itertools import takewhile

from prover.kernel.algebra import ONE, Poly, alone, total
from prover.kernel.atoms import Atom, Bracket
from prover.search.proofs.board import Board
from prover.search.proofs.derivation import derive
from prover.search.proofs.knowledge import Knowledge, all_atoms
from prover.search.proofs.lemmas import Lemma, by_adding, by_product
from prover.search.proofs.tactics import pool

_MOST_TERMS = 4


def learn_bounds(knowledge: Knowledge, gap: Poly) -> bool:
    """Add what is found to the knowledge, and say whether anything was."""
    context, before = knowledge.context, len(knowledge.given)
    atoms = all_atoms([gap, *(link.ratio for link in knowledge.links([gap]))])
    brackets = [atom for atom in atoms if isinstance(atom, Bracket) and context.known_sign(atom)]
    for bracket in [atom for atom in brackets if atom.varies]:
        summed = _summed(knowledge, bracket)
        knowledge.learn(summed)
        brackets += [
            atom for atom in context.group(summed.big).atoms() if isinstance(atom, Bracket)
        ]
    for bracket in dict.fromkeys(atom for atom in brackets if not atom.signed):
        parts = bracket.parts[0].terms()
        for limit in dict.fromkeys([*parts, ONE]) if len(parts) <= _MOST_TERMS else []:
            found = (_multiple_of(knowledge, part, limit) for part in parts)
            lemmas = list(filter(None, takewhile(bool, found)))
            if len(lemmas) == len(parts):
                steps = [(lemma, ONE) for lemma in lemmas if lemma.gap]
                bound = total(lemma.big for lemma in lemmas)
                knowledge.learn(by_adding(alone(bracket), "<=", bound, steps))
    return len(knowledge.given) > before


def _summed(knowledge: Knowledge, bracket: Atom) -> Lemma:
    """The bracket's sum, with the equations used to leave as few sums in it as they can."""
    summed = knowledge.context.over_entries(knowledge.sum_kind, alone(bracket))
    opened, used = knowledge.expanded(summed), list[tuple[Lemma, Poly]]()
    for equation in (lemma for lemma in knowledge.hypotheses if lemma.op == "=="):
        for factor, rest in pool.multiples(knowledge, opened, equation):
            if len(all_atoms([rest])) < len(all_atoms([opened])):
                opened, used = rest, [*used, (equation, -factor)]
                break
    return by_adding(summed, "<=", opened, used)


def _multiple_of(knowledge: Knowledge, part: Poly, limit: Poly) -> Lemma | None:
    if part == limit:
        return by_adding(part, "<=", part)
    board = Board(knowledge, part, [limit])
    solution = board.program.solve(board.costs(), thorough=False)
    bound = None if solution is None else derive(board, board.plan(solution))
    return by_product(part, "<=", bound.factor * limit, bound.powers) if bound else None
