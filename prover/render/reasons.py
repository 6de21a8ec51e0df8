"""Why a step holds, in the words of its rule."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from prover.kernel.algebra import ONE, power_product
from prover.kernel.atoms import Symbol
from prover.kernel.context import Context
from prover.kernel.rules.calculus import differentiated
from prover.kernel.rules.definitions import INVERSE_SQUARES, is_whole
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, is_given
from prover.kernel.terms import Apply, Call, Reduce, Var
from prover.language import build
from prover.language.parameters import spell_number
from prover.language.spelling import Speller
from prover.render.document import Inline, Whole, listed

_NAMES = (
    "Cauchy-Schwarz",
    "Hölder",
    "monotonicity",
    "Jensen",
    "AM-GM",
    "Minkowski",
    "triangle",
    "log-sum",
)
_TIMES = {1: "", 2: " (twice)"}
_BOTH_SIDES = {
    "sum": "Summing {} over all entries",
    "E": "Taking expectations in {}",
    "max": "Taking the maximum in {}",
    "min": "Taking the minimum in {}",
    "each": "By {}",
    "log": "Taking logarithms in {}",
    "exp": "Exponentiating {}",
}


class Reasons:
    """``claims`` has what each label says, and ``names`` how the text cites it, if it does."""

    def __init__(self, context: Context, steps: Sequence[Step]) -> None:
        self.context, self.steps, self.spell = context, steps, Speller(context)
        self.claims: dict[str, Relation] = {}
        self.names: dict[str, str] = {}

    def named(self, labels: Iterable[str]) -> list[Inline]:
        return listed(dict.fromkeys(self.names[label] for label in labels if label in self.names))

    def where(self, step: Step) -> str:
        if not step.claim.is_entrywise:
            return ""
        return " almost surely" if self.context.expectations else " at each entry"

    def rule_name(self, label: str) -> str:
        step = self.steps[int(label[1:]) - 1] if label.startswith("S") else None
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
                    if not isinstance(small, Apply)
                    else "By the triangle inequality"
                ]
            case "summand":
                return ["As no term of the sum is negative, by ", *self.named(step.uses)]
            case "chord":
                return self._chord(step)
            case "weighted":
                return ["By an inequality between expectations"]
            case "member" if isinstance(big, Reduce) and big.kind == "sum":
                return ["As no term of the sum is negative"]
            case "member":
                return ["By definition"]
            case "product" if step.uses:
                return ["Multiplying ", *self._cited(step, " to the power ")]
            case "linear" if step.uses and step.uses[0] not in self.names:
                if (hidden := self.steps[int(step.uses[0][1:]) - 1]).uses:
                    return self.reason(hidden)
                return ["As the sides differ by ", self.claims[step.uses[0]].sides[1]]
            case "linear" if step.uses:
                return ["Adding " if len(step.uses) > 1 else "By ", *self._cited(step, " times ")]
            case "log-sum":
                return self._log_sum(step)
            case "entropy":
                return ["As no entry of ", Whole(step.weights[0]), " exceeds its sum"]
            case "jensen":
                return ["By Jensen's inequality"]
            case "z3":
                using = [" from ", *self.named(step.uses)] if step.uses else []
                return ["By real algebra", *using, " (checked by z3)"]
            case "substitute" if step.uses[0] not in self.names:
                return ["By ", *self.named(step.uses)]
            case "substitute":
                first, *equations = (self.names[label] for label in step.uses)
                if not equations:
                    return [f"By {first}"]
                is_zero = build.number(0) in (small, big)
                is_gibbs = is_zero and self.rule_name(step.uses[0]) == "log-sum"
                gibbs = " (Gibbs' inequality)" if is_gibbs else ""
                return ["Putting ", *listed(equations), f" into {first}{gibbs}"]
            case "cauchy-schwarz":
                but = [" without an entry of ", step.weights[2]] if step.weights[2:] else []
                return ["By Cauchy-Schwarz, applied to ", *listed(step.weights[:2]), *but]
            case "pairing":
                using = [*cited, ", and "] if (cited := self.named(step.uses)) else []
                return ["By ", *using, "Cauchy-Schwarz"]
            case "definition" if step.weights == (INVERSE_SQUARES,):
                return ["By Euler's sum of the inverse squares"]
            case "definition" if self._is_about_wholeness(step):
                return ["As ", step.weights[0], " is a whole number"]
            case "definition":
                return ["By definition"]
            case "multiply":
                by = [" by ", step.weights[0]] if step.weights[0] != build.number(1) else []
                return ["Multiplying ", *self.named(step.uses), *by]
            case "derivative":
                x, anchor = step.weights
                using = [", by ", *self.named(step.uses), ","] if step.uses else []
                opening: list[Inline] = [
                    "As this holds at ",
                    Relation(x, "==", anchor),
                    ", and",
                    *using,
                ]
                return [
                    *opening,
                    " the gap has a derivative in ",
                    x,
                    " with the sign of ",
                    build.minus(x, anchor) if anchor != build.number(0) else x,
                ]
            case "remainder":
                return self._remainder(step)
            case "intervals":
                ends = zip(*(step.weights[k::3] for k in range(3)), strict=True)
                box = ([x, " from ", low, " to ", high] for x, low, high in ends)
                return ["By interval arithmetic, for ", *listed(box)]
            case "induction" | "recurrence":
                return ["By induction"]
            case "part":
                return ["By an inequality on a part of the range"]
            case "entry":
                return ["By ", *self.named(step.uses), " at the entry ", step.weights[0]]
            case "rotation":
                return ["As a rotation of the entries keeps a sum"]
            case "pairs":
                return ["Splitting a product of two sums at its diagonal"]
            case "order" if not step.claim.is_entrywise:
                return ["By Chebyshev's sum inequality, with ", *self.named(step.uses)]
            case "order":
                return ["By the order in ", *self.named(step.uses)]
            case "cases":
                return ["By cases"]
            case "knowing":
                return ["With more signs known"]
            case "lemma":
                return ["By an inequality between numbers"]
            case "linear" | "product":
                return ["Comparing term by term"]
        return [_BOTH_SIDES[step.rule].format("".join(map(str, self.named(step.uses))))]

    def _is_about_wholeness(self, step: Step) -> bool:
        """A floor has other consequences too."""
        mark, (small, big) = step.weights[0], step.claim.sides
        is_claimed = (small, big) in ((build.number(1), mark), (mark, build.power(mark, 2)))
        return is_claimed and is_whole(self.context, mark)

    def _chord(self, step: Step) -> list[Inline]:
        low, _, high = step.weights
        assert isinstance(low, Call)
        shape = self.context.statement.functions[low.function].curvature
        side = "below" if shape == "convex" else "above"
        chord = f" is {shape}, and so lies {side} its chord from "
        return ["As ", Var(low.function), chord, low.operand, " to ", high.args[0]]

    def _remainder(self, step: Step) -> list[Inline]:
        x, *zeros = step.weights
        points: list[list[Inline]] = [
            [Relation(x, "==", zero), _TIMES.get(times, f" ({times} times)")]
            for zero, times in Counter(zeros).items()
        ]
        using = [", by ", *self.named(step.uses), ","] if step.uses else []
        opening: list[Inline] = ["As the gap is 0 at ", *listed(points), ", and", *using]
        if len(zeros) == 2:
            if len(set(zeros)) == 1 and self._is_convex(step):
                return ["As the gap is convex in ", x, *using, " and touches 0 at ", points[0][0]]
            return [*opening, " is convex in " if self._is_convex(step) else " is concave in ", x]
        distances = build.mul(
            build.power(x if zero == build.number(0) else build.minus(x, zero), times)
            for zero, times in Counter(zeros).items()
        )
        order = f" its derivative of order {len(zeros)} in "
        return [*opening, order, x, " has the sign of ", distances, " (Rolle's theorem)"]

    def _is_convex(self, step: Step) -> bool:
        context, x = self.context, Symbol(step.weights[0].names()[0])
        slope = differentiated(context, context.fact(step.claim).gap, x)
        premises = [context.fact(self.claims[label]) for label in step.uses]
        return is_given(context, premises, differentiated(context, slope, x))

    def _log_sum(self, step: Step) -> list[Inline]:
        """The tangent move has another name where one of its sequences is constant."""
        u, w = step.weights
        if u == build.number(1):
            name = (
                "Jensen's inequality for log"
                if self.context.expectations
                else "the AM-GM inequality"
            )
            return [f"By {name}, applied to ", w]
        return ["By the log-sum inequality, applied to ", u, " and ", w]

    def _cited(self, step: Step, joint: str) -> list[Inline]:
        pairs = zip(step.uses, step.weights, strict=True)
        return listed(
            [self.names[x], joint, w] if w != build.number(1) else self.names[x] for x, w in pairs
        )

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
