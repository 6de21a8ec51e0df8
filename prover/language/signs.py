"""The domain of each name for which the statement declares none.

A name is positive unless something shows otherwise. It is *surely* real if part of the statement
would be idle or absurd for a positive one, and *doubtful* if the notation only suggests so. A
doubtful name is read as real, and that is noted as a guess.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from prover.errors import CertificateError
from prover.kernel.balls import PRECISIONS, precision
from prover.kernel.enclosure import Balls, TieError
from prover.kernel.functions import FUNCTIONS
from prover.kernel.statement import Domain, Relation, Statement
from prover.kernel.terms import (
    Add,
    Apply,
    Defined,
    Entry,
    Index,
    Inv,
    Mul,
    Neg,
    Pow,
    Reduce,
    Term,
    Var,
)
from prover.language import build
from prover.language.affine import affine
from prover.language.defaults import defined_by, name_of, own_names
from prover.language.letters import LENGTH

_ORDERS = ("<", "<=", ">", ">=")
_NORMS = ("norm", "max_norm")


@dataclass(frozen=True)
class Signs:
    """The names that are not taken to be positive. Of the ``doubtful`` ones that is a guess."""

    domains: dict[str, Domain]
    doubtful: set[str]


def signs(
    statement: Statement,
    hypotheses: Sequence[Relation],
    declared: Mapping[str, Domain],
    means: Collection[str],
    inner_products: Collection[Term],
    unrestricted: Collection[str],
) -> Signs:
    """The names that the notation or the hypotheses show not to be meant as positive.

    ``hypotheses`` are those of the statement that are no domains. ``means`` are the scalars that
    stand for expectations, and ``inner_products`` the sums that were written as such.
    ``unrestricted`` are the names of a bare "for all x".
    """
    parts, sequences = statement.parts, statement.sequences
    variables = {*sequences, *statement.scalars}
    rooted = _rooted(parts)
    needed, helped = _wanted_positive(parts)
    # log(x) needs a positive x. log(1 + x) only suggests one, and gives way to other evidence.
    operands = [operand for x in parts for operand in _positive_operands(x)]
    based = rooted & {name for x in operands for name in _factors(x)}
    summed = _summed_plainly(parts, inner_products)

    # Absolute values and norms.
    sure, doubtful = _under_bars(parts, inner_products, sequences)
    strictly_rooted = based & _rooted([x for x in parts if not _is_whole_power(x, statement)])
    doubtful = doubtful - rooted | (sure & rooted) - strictly_rooted
    sure -= rooted

    # Random variables, and the vectors of inner products.
    real = {name for x in inner_products for name in own_names(x.args[0]) if name in sequences}
    real |= {*means, *(sequences if statement.has_expectation else ())}
    real -= needed - sure
    sure |= real - helped - summed
    doubtful |= real & (helped | summed)

    # Notation that suggests a sign of either kind, and "for all x".
    doubtful |= {name for x in parts for name in _in_exponent(x)} - rooted - summed - needed
    doubtful |= {name for x in parts for name in _sign_is_tested(x)} - needed
    doubtful |= variables.intersection(unrestricted) - needed

    # Hypotheses that would be idle or absurd for positive numbers.
    found: dict[str, Domain] = {}
    for hypothesis in hypotheses:
        widened = [*_widened(hypothesis, statement)]
        widened += ((x, "nonnegative") for x in _entry_not_positive(hypothesis) if x in rooted)
        for name, domain in widened:
            if found.get(name) != "real":
                found[name] = "nonnegative" if name in based else domain
        sure.update(defined_by(hypothesis), _allowed_below_zero(hypothesis))
        doubtful |= {*_entry_not_positive(hypothesis)} - rooted
        doubtful |= {*_stepped_down(hypothesis)} - needed
        factors = _in_signed_product(hypothesis) - {name_of(x) for x in operands}
        # Without a root, ``_widened`` has already explained a*b >= 0.
        doubtful |= factors if hypothesis.strict or hypothesis.op == "!=" else factors & based
    sure |= {name for name in found if found[name] == "real"}
    not_positive = sure | {x for x in declared if declared[x] != "positive"}
    for hypothesis in (h for h in hypotheses if not_positive.isdisjoint(h.names())):
        doubtful |= variables.intersection(_in_idle_bound(hypothesis)) - based

    # A chain such as -1 <= x <= y hands its lower end on.
    below_zero = (name for h in hypotheses for name in _allowed_below_zero(h))
    floors: dict[str, Domain] = dict.fromkeys(below_zero, "real")
    floors |= declared
    for name, floor in _handed_on(floors, hypotheses, sequences).items():
        if floor == "nonnegative" or name in based:
            found.setdefault(name, "nonnegative")
        else:
            (sure if name in sequences else doubtful).add(name)

    # The scalars that bound a real sequence, or that an equation ties to one.
    real = (sure | doubtful) - declared.keys() | {x for x in declared if declared[x] == "real"}
    doubtful |= _bounds_of(real, hypotheses, sequences) - rooted
    doubtful |= _tied_to(real, hypotheses, statement) - rooted - needed

    # With a positive lower bound, a name's sign is no guess.
    orders = [h.sides for h in hypotheses if h.op in _ORDERS]
    bounded = {name_of(big) for small, big in orders if (build.literal(small) or 0) > 0}
    found.update(dict.fromkeys(sure | doubtful, "real"))
    return Signs(found, doubtful - sure - bounded - declared.keys())


def _rooted(parts: Sequence[Term]) -> set[str]:
    """The names that could make the base of a root, or the operand of a logarithm, negative."""
    return {name for x in parts for base in _positive_operands(x) for name in _reaching(base)}


def _is_whole_power(node: Term, statement: Statement) -> bool:
    """Whether it is like x^n, q^i or x^k for a whole k, which a negative base may have too."""
    if not isinstance(node, Pow):
        return False
    exponent = build.rewrite(node.exponent, lambda x: LENGTH if isinstance(x, Index) else None)
    form = affine(exponent)
    return form is not None and {*form.letters} <= {*statement.whole, statement.length, LENGTH.name}


def _sign_is_tested(node: Term) -> set[str]:
    """The x of max(x, 0), max(x, -x), [x > 0] and sqrt(x^2), all idle for a positive x."""
    if isinstance(node, Apply) and node.function in ("greatest", "least", *_ORDERS):
        has_zero = any(build.literal(arg) == 0 for arg in node.args)
        return {name_of(x) for x in node.args if has_zero or Neg(x) in node.args} - {""}
    if _positive_operands(node) and isinstance(node, Pow) and _is_even_power(node.base):
        return {name_of(node.base.args[0])} - {""}
    return set()


def _in_signed_product(hypothesis: Relation) -> set[str]:
    """The a and the b of a*b > 0, a*b >= 0 and a*b != 0, which positive numbers meet anyway."""
    if hypothesis.op != "==":
        for zero, product in build.both_ways(hypothesis):
            if build.literal(zero) == 0 and isinstance(product, Mul) and product.names()[1:]:
                return set(map(name_of, product.factors)) - {""}
    return set()


def _wanted_positive(parts: Sequence[Term]) -> tuple[set[str], set[str]]:
    """The names that a root, a logarithm or a divisor needs positive, and those that it may."""
    operands = [y for x in parts for y in (*_positive_operands(x), *_divisors(x))]
    bases = [x.base if isinstance(x, Pow) else x for x in operands]
    needed = {name for x in operands for name in _factors(x)}
    return needed, {name for x in bases for name in _deciding_sign(x)}


def _under_bars(
    parts: Sequence[Term], products: Collection[Term], sequences: Collection[str]
) -> tuple[set[str], set[str]]:
    """The names that bars make real, as they would else be idle, and those that they may."""
    sure: set[str] = set()
    vectors: set[str] = set()
    everything: set[str] = set()
    for node in parts:
        is_norm = isinstance(node, Defined) and node.kind in _NORMS
        if is_norm or (isinstance(node, Apply) and node.function == "abs"):
            names = set(node.args[0].names())
            everything |= names
            if not _subtracts(node.args[0]):
                (vectors if is_norm else sure).update(names)
    if vectors:
        sure |= vectors.intersection(sequences) - _summed_plainly(parts, products)
    return sure, everything - sure


def _summed_plainly(parts: Sequence[Term], products: Collection[Term]) -> set[str]:
    """The names that decide the sign of a summand or a factor, but for the inner ``products``."""
    sums = (x for x in parts if isinstance(x, Reduce) and x.kind in ("sum", "prod"))
    return {name for x in sums if x not in products for name in _deciding_sign(x.body)}


def _in_exponent(node: Term) -> set[str]:
    """The names in e^x, and the sequences in 2^x. Parameters are real in any case."""
    if isinstance(node, Apply) and node.function == "exp":
        return own_names(node)
    if isinstance(node, Pow) and node.exponent.free:
        return {x.name for x in node.exponent.walk() if isinstance(x, Entry)}
    return set()


def _positive_operands(node: Term) -> Sequence[Term]:
    """The base of a root, and what stands in a logarithm."""
    if isinstance(node, Pow):
        power = build.literal(node.exponent)
        return (node.base,) if power is None or power.denominator != 1 else ()
    if isinstance(node, Apply) and node.function in FUNCTIONS:
        return node.operands if FUNCTIONS[node.function].domain == "positive" else ()
    return ()


def _divisors(node: Term) -> Sequence[Term]:
    """What the node divides by, as a list of one or none."""
    is_divisor = isinstance(node, Inv) or (isinstance(node, Pow) and isinstance(node.exponent, Neg))
    return node.args[:1] if is_divisor else ()


def _is_even_power(term: Term) -> bool:
    return isinstance(term, Pow) and (build.literal(term.exponent) or 1) % 2 == 0


def _hides_signs(term: Term) -> bool:
    """Whether the sign of the node's arguments says nothing of its own, as with |x| and x^2."""
    if isinstance(term, Apply):
        return term.function not in ("greatest", "least")
    return _is_even_power(term) or (isinstance(term, Defined) and term.kind not in ("mean", "Cov"))


def _reaching(term: Term) -> Iterator[str]:
    """The names whose sign reaches the term's own, and not through an aggregate."""
    if isinstance(term, Var | Entry):
        yield term.name
    elif not (term.bound or _hides_signs(term)):
        for arg in term.args[:1] if isinstance(term, Pow) else term.args:
            yield from _reaching(arg)


def _factors(term: Term) -> Iterator[str]:
    """The names that are factors of the term, or of which it is the average or the sum."""
    if isinstance(term, Var | Entry):
        yield term.name
    elif isinstance(term, Mul | Inv | Pow) and not _is_even_power(term):
        for arg in term.args[:1] if isinstance(term, Pow) else term.args:
            yield from _factors(arg)
    elif isinstance(term, Reduce) and len(term.body.names()) == 1:
        yield from _factors(term.body)


def _deciding_sign(term: Term) -> Iterator[str]:
    """The names that can change the term's sign."""
    if isinstance(term, Var | Entry):
        yield term.name
    elif isinstance(term, Pow):
        if (build.literal(term.exponent) or 0) % 2 == 1:
            yield from _deciding_sign(term.base)
    elif not _hides_signs(term):
        for arg in term.args[:1] if isinstance(term, Reduce) else term.args:
            yield from _deciding_sign(arg)


def _subtracts(term: Term) -> bool:
    """Whether it can be negative though all its names are positive."""
    if isinstance(term, Pow):
        return _subtracts(term.base)
    if isinstance(term, Apply) and FUNCTIONS.get(term.function, FUNCTIONS["abs"]).sign == "real":
        return term.function not in ("greatest", "least") or any(map(_subtracts, term.args))
    if isinstance(term, Defined) and term.kind not in ("mean", *_NORMS):
        return True
    if isinstance(term, Add | Mul | Inv | Apply | Reduce | Defined):
        return any(map(_subtracts, term.args[:1] if term.bound else term.args))
    return bool(term.args) and not isinstance(term, Entry)


def _handed_on(
    floors: Mapping[str, Domain], hypotheses: Iterable[Relation], sequences: Collection[str]
) -> dict[str, Domain]:
    """The other names that may be as low as one of ``floors``, as the y of x <= y may.

    A scalar above a sequence is none. It is a bound, and those are meant as positive.
    """
    above: dict[str, list[tuple[str, bool]]] = {}
    for hypothesis in (h for h in hypotheses if h.op in _ORDERS):
        small, big = map(name_of, hypothesis.sides)
        if big and big not in floors and (big in sequences or small not in sequences):
            above.setdefault(small, []).append((big, hypothesis.strict))
    found: dict[str, Domain] = {}
    pending = [(name, floor) for name, floor in floors.items() if floor != "positive"]
    while pending:
        name, floor = pending.pop()
        for big, is_strict in above.get(name, ()):
            if found.get(big) not in (floor, "real") and (floor == "real" or not is_strict):
                found[big] = floor
                pending.append((big, floor))
    return found


def _in_idle_bound(hypothesis: Relation) -> set[str]:
    """The names of 1 + x > 0, a + b > 0, -x <= 1 or x != -1, which all positive numbers meet."""
    if hypothesis.op == "==" or any(x.bound for x in hypothesis.walk()):
        return set()
    for small, big in build.both_ways(hypothesis)[: 2 if hypothesis.op == "!=" else 1]:
        summands = [x for x in _summands(build.minus(big, small)) if build.literal(x) != 0]
        named = [x for x in summands if x.names()]
        number = build.add(x for x in summands if not x.names())
        if summands[1:] and not any(map(_subtracts, named)) and _is_not_negative(number):
            return {name for x in named for name in _deciding_sign(x)}
    return set()


def _summands(term: Term, is_negated: bool = False) -> Iterator[Term]:
    """The terms of a sum with its brackets opened, each with at most one minus sign."""
    if isinstance(term, Add | Neg):
        for arg in term.args:
            yield from _summands(arg, is_negated != isinstance(term, Neg))
    else:
        yield Neg(term) if is_negated else term


def _is_not_negative(number: Term) -> bool:
    try:
        with precision(PRECISIONS[0]):
            return bool(Balls({}).value(number) >= 0)
    except (CertificateError, TieError):
        return False


def _widened(hypothesis: Relation, statement: Statement) -> Iterator[tuple[str, Domain]]:
    """The names that can't be meant as positive, as the hypothesis would be idle or absurd."""
    big, sequences = hypothesis.sides[1], statement.sequences
    for side, bound in build.both_ways(hypothesis):
        is_zero, is_negative = build.literal(bound) == 0, _is_negative(bound)
        # sum(x) > 0 and sum(x) != 0 are written to allow a division.
        divides = is_zero and (hypothesis.op == "!=" or (hypothesis.strict and side is big))
        if isinstance(side, Pow) and hypothesis.op == "==" and not bound.names():
            if _is_even_power(side) and name_of(side.base) in sequences:
                yield name_of(side.base), "real"
        elif (is_zero or is_negative) and not divides and not isinstance(side, Var | Entry):
            is_least = isinstance(side, Reduce) and side.kind == "min"
            reaches_zero = is_zero and is_least and (side is big or hypothesis.op == "==")
            names = set() if _subtracts(side) else set(_deciding_sign(side))
            # A sequence's sign is enough to explain the hypothesis, as in c*sum(x) >= 0.
            for name in names & sequences.keys() or names & statement.scalars.keys():
                yield name, "nonnegative" if reaches_zero else "real"


def _is_negative(term: Term) -> bool:
    """Whether it is negative when all its names are positive."""
    return isinstance(term, Neg) and not _subtracts(term.operand)


def _allowed_below_zero(hypothesis: Relation) -> list[str]:
    """The x of x >= -1, x <= 0 or x != 0, which need not be positive, as a list."""
    small, big = hypothesis.sides
    if hypothesis.op in _ORDERS:
        if isinstance(big, Var | Entry) and isinstance(small, Neg):
            return [big.name]
        if isinstance(small, Var | Entry) and (isinstance(big, Neg) or build.literal(big) == 0):
            return [small.name]
    pairs = build.both_ways(hypothesis) if hypothesis.op == "!=" else ()
    return [name_of(x) for x, zero in pairs if name_of(x) and build.literal(zero) == 0]


def _entry_not_positive(hypothesis: Relation) -> Iterator[str]:
    """The x of x_1 = 0 or x_1 >= 0, which need not be positive, though it may not be real."""
    for entry, value in build.both_ways(hypothesis):
        if isinstance(entry, Entry) and not name_of(entry) and not hypothesis.strict:
            if build.literal(value) == 0 or _is_negative(value):
                yield entry.name


def _stepped_down(hypothesis: Relation) -> Iterator[str]:
    """The x of x_{t+1} = x_t - g_t, whose recurrence may take it below 0."""
    for entry, value in build.both_ways(hypothesis) if hypothesis.op == "==" else ():
        if isinstance(entry, Entry) and entry.name in value.names() and _subtracts(value):
            yield entry.name


def _tied_to(real: set[str], hypotheses: Iterable[Relation], statement: Statement) -> set[str]:
    """The mu of sum(x) == n*mu for a real x, which a positive mu would give a positive sum."""
    equations = (h for h in hypotheses if h.op == "==")
    deciding = ({name for side in h.sides for name in _deciding_sign(side)} for h in equations)
    tied = (names for names in deciding if names & real & statement.sequences.keys())
    return {name for names in tied for name in names if name in statement.scalars}


def _bounds_of(
    real: Collection[str], hypotheses: Iterable[Relation], sequences: Collection[str]
) -> set[str]:
    """The a and the b of a <= X <= b for a real X, which a positive a would make positive."""
    pairs = [(name_of(h.sides[0]), name_of(h.sides[1])) for h in hypotheses if h.op in _ORDERS]
    lower = {(a, x) for a, x in pairs if a and a not in sequences and x in real and x in sequences}
    bounded = {x for _, x in lower}
    return {a for a, _ in lower} | {
        b for x, b in pairs if x in bounded and b and b not in sequences
    }
