"""``bound``: the best bounds on a quantity by a product of powers of given ones."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from prover import clock
from prover.errors import InputError
from prover.kernel.statement import Relation, Statement
from prover.kernel.terms import Inv, Term
from prover.language import build
from prover.language.printing import show
from prover.language.reading import read_statement
from prover.render.document import Block, Display, Document, Paragraph, listed
from prover.render.pages import Pages
from prover.result import Result

_MOST_QUANTITIES = 8


@dataclass(frozen=True)
class Bound:
    """The power of each given quantity, and the proof, whose statement has the constant."""

    powers: Mapping[str, Fraction]
    result: Result


@dataclass(frozen=True, repr=False)
class Bounds(Pages):
    """No bound here implies another. Unless there is a ``reason``, they imply all true ones."""

    _statement: Statement
    upper: Sequence[Bound]
    lower: Sequence[Bound]
    reason: str = ""

    def __bool__(self) -> bool:
        return bool(self.upper or self.lower)

    def documents(self) -> list[Document]:
        statement, given = self._statement, [link.right for link in self._statement.claim]
        opening = ["On ", statement.claim[0].left, ", by powers of ", *listed(given), "."]
        blocks: list[Block] = [Paragraph(opening, "Bounds.")]
        for side, bounds in (("above", self.upper), ("below", self.lower)):
            none = "no bound was found." if self.reason else "there is none."
            blocks.append(Paragraph([f"From {side}" + (":" if bounds else f", {none}")]))
            blocks += [Display.of(*x.result.documents()[0].notation.claim) for x in bounds]
        if self.reason:
            blocks.append(Paragraph([f"There may be better ones: {self.reason}."]))
        proofs = [page for x in (*self.upper, *self.lower) for page in x.result.documents()]
        return [Document(statement, blocks), *proofs]

    def to_json(self) -> str:
        """Each bound has its certificate for ``check``."""
        sides = {
            side: [
                {
                    "powers": {quantity: str(power) for quantity, power in bound.powers.items()},
                    "certificate": json.loads(bound.result.to_json()),
                }
                for bound in bounds
            ]
            for side, bounds in (("upper", self.upper), ("lower", self.lower))
        }
        expression = show(self._statement.claim[0].left)
        return json.dumps({"expression": expression, **sides, "reason": self.reason}, indent=1)

    def __repr__(self) -> str:
        return f"<Bounds {'; '.join(x.result.statement for x in (*self.upper, *self.lower))}>"


def bound(
    expression: str,
    using: Iterable[str] | str,
    assume: Iterable[object] | str = (),
    *,
    lower: bool = True,
    timeout: float = 60,
) -> Bounds:
    """The best upper bounds on ``expression`` by powers of the quantities ``using``.

    Unless ``lower`` is false, the best lower bounds too. They are the corners of the polyhedron
    that ``solve`` finds.

    >>> bound("sum(x^2)", using=["sum(x)", "sum(x^4)"]).upper[0].result.statement
    'sum(x^2) <= sum(x)^(2/3) * sum(x^4)^(1/3)'
    """
    texts = [expression, *([using] if isinstance(using, str) else using)]
    if not all(isinstance(text, str) for text in texts):
        raise InputError("expected the expression and the quantities as text")
    given = [piece for text in texts[1:] for piece in _at_commas(text)]
    if not 0 < len(given) <= _MOST_QUANTITIES:
        raise InputError(f"expected from 1 to {_MOST_QUANTITIES} quantities to bound it by")
    # Read as one chain, they agree on what each letter is.
    statement = read_statement(" <= ".join(x.strip(" $") for x in (expression, *given)), assume)
    if len(statement.claim) != len(given) or statement.parameters:
        raise InputError("expected expressions with no relation, and with numbers as exponents")
    found: dict[str, list[Bound]] = {"<=": [], ">=": []}
    reasons = []
    try:
        with clock.limit(timeout):
            for op in ("<=", ">=") if lower else ("<=",):
                reasons.append(_find(statement, op, found[op]))
    except clock.OutOfTimeError:
        reasons.append(f"the search reached its time limit of {timeout:g} s")
    return Bounds(statement, found["<="], found[">="], next(filter(None, reasons), ""))


def _find(statement: Statement, op: str, bounds: list[Bound]) -> str:
    """Adds to ``bounds``, and returns what kept it from finding all."""
    from prover.search.exponents.best_constant import Constant, best_constant
    from prover.search.exponents.outer import Outer
    from prover.search.exponents.polyhedron import Polyhedron, carve

    given = [link.right for link in statement.claim]
    at, polyhedron = partial(_at, statement, op), Polyhedron(len(given))
    outer = Outer(at, (Fraction(1),) * len(given))
    is_linear = outer.is_linear()
    reason = carve(polyhedron, outer.examine) if is_linear else "a quantity is 0 or a difference"
    for corner in sorted(polyhedron.corners, reverse=True):
        if isinstance(best := best_constant(at(corner)), Constant):
            bounds.append(
                Bound(dict(zip(map(show, given), corner, strict=True)), Result(best.proof))
            )
            reason = reason or ("" if best.sharp else "no instance was found to attain a constant")
        else:
            reason = reason or "signs or zeros are in the way"
    return reason


def _at(statement: Statement, op: str, powers: Sequence[Fraction]) -> Statement:
    """The claim that the expression is ``op`` the product of these powers of the quantities."""
    pairs = list(zip((link.right for link in statement.claim), powers, strict=True))
    factors: list[Term] = [build.power(base, power) for base, power in pairs if power > 0]
    factors += [Inv(build.power(base, -power)) for base, power in pairs if power < 0]
    return replace(statement, claim=(Relation(statement.claim[0].left, op, build.mul(factors)),))


def _at_commas(text: str) -> Iterator[str]:
    """The pieces between the commas that stand outside all brackets."""
    depth, start = 0, 0
    for position, character in enumerate(text + ","):
        depth += (character in "([{") - (character in ")]}")
        if position == len(text) or (character == "," and not depth and text[position - 1] != "\\"):
            yield from filter(str.strip, [text[start:position]])
            start = position + 1
