"""A proof in words: each step named, and each product of steps as a chain."""

from collections.abc import Iterator
from fractions import Fraction

from prover.kernel.algebra import ONE, Poly, power_product, term
from prover.kernel.balls import leading_term
from prover.kernel.certificate import Cases, Proof
from prover.kernel.context import Context
from prover.kernel.rules import Step
from prover.kernel.syntax import Expr
from prover.kernel.valuation import Numbers
from prover.language import build
from prover.language.parameters import spell_number
from prover.language.spelling import Speller
from prover.render.document import Block, Display, Inline, Line, Paragraph, listed

# A chain repeats the whole product on each line, so a longer one is given as a list of powers.
_LONGEST_CHAIN = 8
_NONE = Fraction(0)
_NAMES = ("Cauchy-Schwarz", "Hölder", "monotonicity", "Jensen", "AM-GM", "Minkowski", "triangle")
_BOTH_SIDES = {
    "sum": "Summing {} over all entries",
    "E": "Taking expectations in {}",
    "max": "Taking the maximum in {}",
    "min": "Taking the minimum in {}",
    "each": "By {}",
}


def cite(label: str) -> str:
    return f"({label})" if label.startswith("H") else f"Step {label[1:]}"


def describe_proof(whole: Proof | Cases) -> Iterator[Block]:
    cases = whole.cases if isinstance(whole, Cases) else (whole,)
    summary: list[Inline] = []
    if constant := largest_constant(whole):
        summary += ["It holds with the constant ", constant, ". "]
    if whole.statement.hypotheses:
        used = listed(f"(H{number})" for number in whole.used) or ["none of the hypotheses"]
        summary += ["The proof uses ", *used, ". "]
    summary += [f"There are {len(cases)} cases."] * (len(cases) > 1)
    yield Paragraph(summary, "Proved.")
    for number, case in enumerate(cases, 1):
        if len(cases) > 1:
            yield Paragraph(["Suppose that ", *listed(case.when), "."], f"Case {number}.")
        yield from ProofWriter(case).blocks()


def largest_constant(whole: Proof | Cases) -> Expr | None:
    cases = whole.cases if isinstance(whole, Cases) else (whole,)
    constants = [case.constant for case in cases if case.constant]
    return max(constants, key=lambda x: leading_term(Numbers({}).value(x))[1].mid(), default=None)


class ProofWriter:
    def __init__(self, proof: Proof) -> None:
        self.proof, statement = proof, proof.statement
        given = {f"H{k}": statement.hypotheses[k - 1] for k in proof.used}
        self.context = Context.of(statement, proof.used, proof.when)
        self.spell = Speller(self.context)
        self.claims = given | {f"S{k}": step.claim for k, step in enumerate(proof.steps, 1)}

    def blocks(self) -> Iterator[Block]:
        for number, step in enumerate(self.proof.steps, 1):
            yield from self._step(step, f"{self.title(number)}.", number == len(self.proof.steps))

    def title(self, number: int) -> str:
        steps, claim = self.proof.steps, self.proof.statement.claim
        concludes = number == len(steps) and (steps[-1].uses or number == 1) and len(claim) == 1
        return f"Step {number}" if not concludes else "Conclusion" if number > 1 else "Proof"

    def _step(self, step: Step, lead: str, is_last: bool) -> Iterator[Block]:
        if step.rule == "product" and 0 < len(step.uses) <= _LONGEST_CHAIN:
            yield from self._chain(step, lead, is_last)
        elif is_last and step.uses and (step.claim,) == self.proof.statement.claim:
            yield Paragraph([*self.reason(step), ", we get the statement."], lead)
        else:
            yield Paragraph([*self.reason(step), f",{self._where(step)}"], lead)
            yield Display.of(step.claim)

    def _where(self, step: Step) -> str:
        if not self.proof.statement.is_entrywise(step.claim):
            return ""
        return " almost surely" if self.context.expectations else " at each entry"

    def rule_name(self, label: str) -> str:
        step = self.proof.steps[int(label[1:]) - 1] if label.startswith("S") else None
        reason = str(self.reason(step)[0]) if step and not step.uses else ""
        return next((name for name in _NAMES if name in reason), "")

    def reason(self, step: Step) -> list[Inline]:
        """Why the step holds, as the opening of a sentence."""
        small, big = step.claim.sides
        match step.rule:
            case "holder":
                return self._holder(step)
            case "am-gm":
                weights = (spell_number(self.context.exponent(w)) for w in step.weights)
                return ["By the AM-GM inequality with weights ", *listed(weights)]
            case "absolute" if self.context.group(self.context.value(small)).unsigned:
                return ["By the triangle inequality"]
            case "absolute":
                return ["As nothing exceeds its absolute value"]
            case "triangle":
                return [
                    "By Minkowski's inequality"
                    if small.op != "abs"
                    else "By the triangle inequality"
                ]
            case "member" if big.op == "sum":
                return ["As no term of the sum is negative"]
            case "member":
                return ["By definition"]
            case "product" if step.uses:
                return ["Multiplying ", *self._cited(step, " to the power ")]
            case "linear" if step.uses:
                return ["Adding " if len(step.uses) > 1 else "By ", *self._cited(step, " times ")]
            case "linear" | "product":
                return ["Comparing term by term"]
        return [_BOTH_SIDES[step.rule].format("".join(map(str, listed(map(cite, step.uses)))))]

    def _cited(self, step: Step, joint: str) -> list[Inline]:
        pairs = zip(step.uses, step.weights, strict=True)
        return listed([cite(x), joint, w] if w != build.number(1) else cite(x) for x, w in pairs)

    def _holder(self, step: Step) -> list[Inline]:
        fact = self.context.fact(step.claim)
        powers = fact.big.single()[0]
        mass = sum(powers.values(), Fraction(0))
        bodies = [(atom.parts[0], power) for atom, power in powers.items()]
        if fact.small == ONE and not self.context.expectations and len(powers) <= 1:
            return ["As there is at least one entry"]
        if len(bodies) == 1 and mass != 1:
            name = "Jensen's inequality for the power "
            if mass >= 1:
                name = "monotonicity of l_p norms, from order 1 to order "
            return [f"By {name}", spell_number(mass), ", applied to ", self.spell(bodies[0][0])]
        bodies += [(ONE, 1 - mass)] if mass != 1 and mass <= 1 else []
        factors = listed(self.spell(power_product([body])) for body in bodies)
        if [power for _, power in bodies] == [Fraction(1, 2)] * 2:
            return ["By Cauchy-Schwarz, applied to ", *factors]
        also = " (and monotonicity of l_p norms)" if mass != 1 and mass >= 1 else ""
        if not all(power > 0 for _, power in bodies):
            # With parameters a weight may be 0, and then its exponent is infinite.
            weights = listed(spell_number(power) for _, power in bodies)
            summands = listed(self.spell(body) for body, _ in bodies)
            return ["By Hölder with weights ", *weights, f"{also} on the sums of ", *summands]
        exponents = listed(spell_number(1 / power) for _, power in bodies)
        return ["By Hölder with exponents ", *exponents, f"{also}, applied to ", *factors]

    def _chain(self, step: Step, lead: str, is_last: bool) -> Iterator[Block]:
        """From the smaller side to the larger, one premise a line."""
        context = self.context
        written_small, written_big = step.claim.sides
        small, big = (context.group(context.value(side)) for side in step.claim.sides)
        divisors = [(a, -e) for a, e in big.single()[0].items() if e < 0 and a.kind in ("sum", "E")]
        factor = term(Fraction(1), divisors if small.constant or len(step.uses) > 1 else [])
        start, end, lines = small * factor, big * factor, list[Line]()
        first = self._wording(start, written_small, factor, lines)
        current, doubtful = start, False
        for label, op, ratio in self._in_order(step, start):
            current = current * ratio
            powers = current.single()[0]
            doubtful = doubtful or any(e < 0 and not context.nonzero(a) for a, e in powers.items())
            lines.append(Line(op, self.spell(current), f"by {cite(label)}", self.rule_name(label)))
        if current != end:
            lines.append(Line("<", self.spell(end)))
        if factor == ONE and self._is_folded(written_big):
            lines.append(Line("==", written_big))
        elif factor == ONE:
            lines[-1] = Line(lines[-1].op, written_big, lines[-1].note)
        opening = "Either the left side is 0, or" if doubtful else "We get"
        if doubtful and step.claim.strict:
            opening = "The right side is positive. " + opening
        yield Paragraph([opening + self._where(step)], lead)
        yield Display(first, lines)
        if factor != ONE:
            divisor: Inline = "the left side" if factor == start else self.spell(factor)
            if is_last and (step.claim,) == self.proof.statement.claim:
                yield Paragraph(["Dividing by ", divisor, " gives the statement."])
            else:
                yield Paragraph(["Dividing by ", divisor, " gives"])
                yield Display.of(step.claim)

    def _wording(self, start: Poly, written: Expr, factor: Poly, lines: list[Line]) -> Expr:
        if factor != ONE:
            return self.spell(start)
        if self._is_folded(written):
            lines.append(Line("==", self.spell(start)))
        return written

    def _is_folded(self, side: Expr) -> bool:
        """Whether the sums that the steps speak of are hidden in a norm, a mean or a name."""
        definitions = self.context.definitions
        return any(node.op in ("norm", "mean") or node.name in definitions for node in side.walk())

    def _in_order(self, step: Step, start: Poly) -> Iterator[tuple[str, str, Poly]]:
        """The premises, each as far as possible once its left side is a factor of the product."""
        context, pending = self.context, []
        for label, weight in zip(step.uses, map(context.exponent, step.weights), strict=True):
            fact = context.fact(self.claims[label])
            lower, upper = context.group(fact.small), context.group(fact.big)
            pending.append((label, fact.op, power_product([(upper, weight), (lower, -weight)])))
        while pending:
            shortfalls = [_shortfall(start, ratio) for _, _, ratio in pending]
            label, op, ratio = pending.pop(shortfalls.index(min(shortfalls)))
            start = start * ratio
            yield label, op, ratio


def _shortfall(product: Poly, ratio: Poly) -> Fraction:
    """How much of what the ratio takes away is not in the product. Taking nothing can wait."""
    held, changes = product.single()[0], ratio.single()[0]
    taken = [(atom, -power) for atom, power in changes.items() if power < 0 and not atom.constant]
    missing = [power - min(power, max(_NONE, held.get(atom, _NONE))) for atom, power in taken]
    return sum(missing, _NONE) if taken else Fraction(1, 10**9)
