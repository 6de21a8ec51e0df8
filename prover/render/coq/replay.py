"""A list of steps in order, and the rules that open a subproof."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from prover.errors import TooLargeError
from prover.kernel.rules.cases import case_context
from prover.kernel.rules.induction import invariant_at
from prover.kernel.rules.lemmas import lemma_context
from prover.kernel.statement import Relation
from prover.kernel.steps import Step, Subproof, labelled
from prover.kernel.terms import FIRST, PREVIOUS, Index, Term, Var, substituted
from prover.language import build
from prover.language.printing import show_relation
from prover.render.coq.atoms import Atoms
from prover.render.coq.conditions import DOMAINS, Condition, conditions_of
from prover.render.coq.forms import Kind, Known, demand, holds, sure
from prover.render.coq.notation import ATOM, identifier, sealed
from prover.render.coq.rules import arithmetic, calculus, extremes, means
from prover.render.coq.rules.common import Rule, claimed
from prover.render.coq.scope import Given, Scope
from prover.render.coq.script import Uncovered, at_each, call, of_entry


def check_rules(steps: Iterable[Step]) -> None:
    """Refuses the first rule that has no counterpart here."""
    for step in steps:
        demand(step.rule in RULES, f"the proof uses the rule {step.rule!r}")
        for subproof in step.subproofs:
            check_rules(subproof.steps)


def replayed(scope: Scope, steps: Sequence[Step], given: Mapping[str, Given]) -> list[Given]:
    """Each step's claim, with its proof."""
    facts, index = dict(given), scope.context.statement.index
    for number, step in enumerate(steps, 1):
        remark = f"By {step.rule}: {show_relation(step.claim, index)}"
        try:
            proof = _applied(scope, step, facts).proof
        except (Uncovered, TooLargeError) as error:
            reason = error.message if isinstance(error, TooLargeError) else error
            raise Uncovered(f"in step S{number} ({step.rule!r}), {reason}") from None
        facts[f"S{number}"] = Given(step.claim, scope.fact(scope.claim(step.claim), proof, remark))
    return [facts[f"S{number}"] for number in range(1, len(steps) + 1)]


def _applied(scope: Scope, step: Step, facts: Mapping[str, Given]) -> Known:
    rule, premises = RULES[step.rule], [facts[label] for label in step.uses]
    try:
        return rule(scope, step, premises)
    except Uncovered:
        # Where the kernel took a sign from the statement's being defined, a premise may show it.
        if not (new := [given for given in premises if given not in scope.givens]):
            raise
    scope.givens += new
    scope.study()
    return rule(scope, step, premises)


def concluded(scope: Scope, steps: Sequence[Given], goal: Relation) -> str:
    """A proof of the goal, from the step that says the same."""
    wanted = scope.context.fact(goal)
    step = next(x for x in reversed(steps) if scope.context.fact(x.relation) == wanted)
    if step.relation == goal:
        return step.proof
    return sure(scope.restated(scope.gap(goal), Kind.of_gap(goal), scope.read(step))).proof


def _within(scope: Scope, subproof: Subproof, assumed: Sequence[Given], goal: Relation) -> str:
    """A proof of the goal by the subproof, in a new scope that learns from what is assumed."""
    relations = [given.relation for given in assumed]
    if assumed and relations[0].op == "==":
        scope.learn_zero(scope.read(assumed[0]))
    scope.context, scope.in_subproof = case_context(scope.context, relations), True
    scope.givens += assumed
    scope.study()
    given = dict(zip(labelled(relations), assumed, strict=True))
    return concluded(scope, replayed(scope, subproof.steps, given), goal)


def cases(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    branches = []
    for case in step.subproofs:
        inner, name = scope.assuming(scope.claim(case.assume[0]), varies=False)
        proof = _within(inner, case, [Given(case.assume[0], name), *premises], step.claim)
        branches.append(inner.discharged(name, f"({proof} : {scope.claim(step.claim)})"))
    first, second = (case.assume[0] for case in step.subproofs)
    if first.op == "==":
        order = sure(scope.evident(scope.gap(second), Kind.Weak))
        proof = call("either_zero", *branches, order.proof, "eq_refl")
    else:
        proof = call("either", *branches, "eq_refl")
    return Known(scope.gap(step.claim), Kind.of_gap(step.claim), proof)


def knowing(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    proof = _within(scope.copied(), step.subproofs[0], premises, step.claim)
    return Known(scope.gap(step.claim), Kind.of_gap(step.claim), proof)


@dataclass(frozen=True)
class _Lemma:
    """A proof about fresh numbers, as a Coq function of them and of all that it assumes."""

    subproof: Subproof
    conditions: Sequence[Condition]
    function: str

    def applied(self, scope: Scope, weights: Sequence[Term], proofs: Iterable[str]) -> Known:
        """Its claim at the weights, from a proof of each assumption there."""
        fresh, claim = self.subproof.fresh, self.subproof.steps[-1].claim
        values = _values(self.subproof, weights)
        arguments = [scope.notation(weight, ATOM) for weight in weights]
        for name in (name for name in fresh if fresh[name] != "real"):
            arguments.append(scope.require(values[name], DOMAINS[fresh[name]]).proof)
        arguments += proofs
        for condition in self.conditions:
            term, *guards = (substituted(x, values) for x in (condition.term, *condition.guards))
            arguments.append(_met(scope, term, condition.kind, guards))
        return scope.read(Given(_at(claim, values), call(self.function, *arguments)))


def _met(scope: Scope, term: Term, kind: Kind, guards: Sequence[Term]) -> str:
    if not guards:
        return scope.require(term, kind).proof
    inner, name = scope.where_apart(scope.value(guards[0]), varies=True)
    return inner.discharged(name, _met(inner, term, kind, guards[1:]))


def _values(subproof: Subproof, weights: Iterable[Term]) -> dict[str, Term]:
    return dict(zip(subproof.fresh, map(sealed, weights), strict=True))


def _at(relation: Relation, values: dict[str, Term]) -> Relation:
    return build.on_sides(relation, lambda side: substituted(side, values))


def _proved(outer: Scope, subproof: Subproof) -> _Lemma:
    """The lemma sees nothing of the statement, and has atoms of its own."""
    script, suffix = outer.script, outer.script.fresh("'")
    names = {x: f"{identifier(x)}{suffix}_{k}" for k, x in enumerate(subproof.fresh, 1)}
    context = lemma_context(subproof.fresh, subproof.assume)
    atoms = Atoms(script, replace(outer.notation, context=context, names=names), [*names.values()])
    scope = Scope(atoms, context)
    scope.in_subproof = True

    def assumed(claim: str) -> str:
        scope.binders[name := script.fresh("A")] = claim
        return name

    for name, domain in subproof.fresh.items():
        if domain != "real":
            scope.premises["domain", name] = assumed(holds(DOMAINS[domain], names[name]))
    scope.givens = [Given(x, assumed(scope.claim(x))) for x in subproof.assume]
    conditions = conditions_of(subproof.assume, scope.notation)
    for condition in conditions:
        guards = (holds(Kind.Apart, scope.notation(x, ATOM)) for x in condition.guards)
        own = holds(condition.kind, scope.notation(condition.term, ATOM))
        scope.conditions[condition] = assumed(" -> ".join([*guards, own]))
    scope.study()
    given = dict(zip(labelled(subproof.assume), scope.givens, strict=True))
    proof = replayed(scope, subproof.steps, given)[-1].proof
    atoms.close()
    # The last step is a lemma with all of the binders, of which the first two are i and Hi.
    return _Lemma(subproof, conditions, f"{proof.split()[0][1:]} i Hi")


def _assumption(scope: Scope, relation: Relation, values: dict[str, Term], known: Known) -> str:
    there = _at(relation, values)
    goal, kind = scope.gap(there), Kind.of_gap(there)
    if known.kind is kind and (equal := scope.evident(scope.minus(goal, known.value), Kind.Null)):
        return call("by_parts", equal.proof, known.proof)
    demand(kind in (Kind.Weak, Kind.Strict))
    return sure(scope.restated(goal, kind, known)).proof


def lemma(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    (subproof,) = step.subproofs
    values = _values(subproof, step.weights)
    pairs = zip(subproof.assume, map(scope.read, premises), strict=True)
    proofs = [_assumption(scope, relation, values, known) for relation, known in pairs]
    return claimed(scope, step, _proved(scope, subproof).applied(scope, step.weights, proofs))


def induction(scope: Scope, step: Step, premises: Sequence[Given]) -> Known:
    """``kernel/derivation.py`` has the layout. That the invariant is defined is carried with it."""
    (subproof,), (*weights, start) = step.subproofs, step.weights
    proved, kind = _proved(scope, subproof), Kind.of_gap(subproof.assume[0])
    conditions = conditions_of(subproof.assume[:1], scope.notation)
    parts = [*(x.relations[-1] for x in conditions if not x.guards), subproof.assume[0]]
    parts = [_at(x, _values(subproof, map(Var, subproof.fresh))) for x in parts]

    def after(last: Term) -> list[Relation]:
        values = dict(zip(subproof.fresh, weights, strict=True))
        return [invariant_at(part, values, last) for part in parts]

    def shown(where: Scope, last: Term, known: Known) -> str:
        *defined, invariant = after(last)
        proof = sure(where.restated(where.gap(invariant), kind, known)).proof
        for relation in reversed(defined):
            own = sure(where.evident(where.gap(relation), Kind.of_gap(relation)))
            proof = call("conj", own.proof, proof)
        return proof

    def split(proof: str, last: Term) -> list[Given]:
        givens = []
        for relation in after(last)[:-1]:
            givens.append(Given(relation, call("proj1", proof)))
            proof = call("proj2", proof)
        return [*givens, Given(after(last)[-1], proof)]

    begun, before = Relation(start, "<=", PREVIOUS), " /\\ ".join(map(scope.claim, after(PREVIOUS)))
    later, counted = scope.assuming(scope.claim(begun), varies=True)
    later, assumed = later.assuming(before, varies=True)
    *defined, invariant = split(assumed, PREVIOUS)
    later.givens += defined
    later.study()
    knowns = map(later.read, [Given(begun, counted), *premises[1:]])
    pairs, values = zip(subproof.assume[1:], knowns, strict=True), _values(subproof, weights)
    proofs = [invariant.proof, *(_assumption(later, x, values, known) for x, known in pairs)]
    onward = shown(later, Index(), proved.applied(later, weights, proofs))
    onward = at_each(later.discharged(counted, later.discharged(assumed, onward)))
    base = shown(scope, start, scope.read(premises[0]))
    proof = call("@onward n", scope.notation(start), of_entry(before), base, onward)
    ends = _ends(scope, start == FIRST, step.claim.is_entrywise)
    found = (scope.read(split(call(proof, end), last)[-1]) for last, end in ends.items())
    return claimed(scope, step, *found)


def _ends(scope: Scope, from_one: bool, is_entrywise: bool) -> dict[Term, str]:
    """The numbers of entries that a claim may speak of, with proofs that they are in range."""
    if not is_entrywise:
        reached = "Hn" if from_one else "(Nat.le_0_l n)"
        return {Var(scope.context.statement.length): f"n {reached} (le_n n)"}
    if from_one:
        return {Index(): "(S i) (Nat.lt_0_succ i) Hi"}
    return {
        Index(): "(S i) (Nat.le_0_l _) Hi",
        PREVIOUS: "i (Nat.le_0_l i) (Nat.lt_le_incl i n Hi)",
    }


RULES: dict[str, Rule] = {
    "holder": means.holder,
    "am-gm": means.am_gm,
    "cauchy-schwarz": means.cauchy_schwarz,
    "pairing": means.pairing,
    "log-sum": means.log_sum,
    "entropy": means.entropy,
    "jensen": means.jensen,
    "absolute": extremes.absolute,
    "triangle": extremes.triangle,
    "member": extremes.member,
    "summand": extremes.summand,
    **dict.fromkeys(("sum", "max", "min"), extremes.both_sides),
    "each": extremes.each,
    "definition": extremes.definition,
    "entry": extremes.entry,
    "linear": arithmetic.linear,
    "multiply": arithmetic.multiply,
    "product": arithmetic.product,
    "log": arithmetic.logarithm,
    "exp": arithmetic.exponential,
    "substitute": arithmetic.substitute,
    "derivative": calculus.derivative,
    "cases": cases,
    "knowing": knowing,
    "lemma": lemma,
    "induction": induction,
}
