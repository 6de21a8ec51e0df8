"""The usual spellings of the distances and entropies."""

from collections.abc import Sequence

from prover.errors import InputError
from prover.kernel.terms import Apply, Defined, Entry, Inv, Neg, Quantity, Reduce, Term, Var
from prover.language import build, dots
from prover.language.affine import Affine
from prover.language.latex.scope import Reader, Scope, raised
from prover.language.latex.tree import (
    Chain,
    Sub,
    Sup,
    Tree,
    inside,
    is_dots,
    is_mark,
    label,
    listed,
    name_of,
    split_power,
    unbraced,
)

_DISTANCES: dict[str, Quantity] = {
    "tv": "tv",
    "kl": "kl",
    "chi^2": "chi2",
    "h": "hellinger",
    "hel": "hellinger",
    "hell": "hellinger",
    "hellinger": "hellinger",
}
_FOR_A_DISTANCE = ("d", "D", "delta", "Delta", "dist")
DISTRIBUTION_LETTERS = frozenset("p q r u P Q R U mu nu pi rho".split())


def arguments(content: Tree) -> tuple[tuple[Tree, ...], bool]:
    """What stands in the brackets after a name, and whether a double bar divides it."""
    if isinstance(content, Chain) and content.formula.relations == ("||",):
        return content.formula.items, True
    return listed(content), False


def spelled(head: Tree) -> str:
    """The text of a name with its scripts, such as d_TV or chi^2, and "" for anything else."""
    head = unbraced(head)
    if isinstance(head, Sub | Sup):
        base, script = spelled(head.base), spelled(head.script)
        return f"{base}{'_' if isinstance(head, Sub) else '^'}{script}" if base and script else ""
    return "inf" if is_mark(head, "infinity") else label(head)


def as_vector(reader: Reader, tree: Tree) -> Var | None:
    """The x of (x_1, ..., x_n), with or without the brackets, or None. The draft learns its n."""
    items = listed(inside(tree, "()") or tree)
    if len(items) < 3 or not any(map(is_dots, items)):
        return None
    pattern, *others = dots.pieces([reader.term(item, Scope()) for item in items])
    if others or not isinstance(pattern, dots.Pattern) or not isinstance(pattern.general, Entry):
        return None
    if pattern.general.index != Var(pattern.letter) or pattern.start != Affine(1):
        return None
    reader.draft.dimensions.append((pattern.general.name, pattern.end.term()))
    reader.draft.set_role(pattern.general.name, "sequence", tree.place)
    return Var(pattern.general.name, place=tree.place)


def quantity(reader: Reader, head: Tree, content: Tree, scope: Scope) -> Term | None:
    """The value of a name such as D_{KL} at what stands in its brackets, if it is such a name."""
    if name_of(head) == "H" and (vector := as_vector(reader, content)):
        return Defined("entropy", (vector,), place=head.place)
    operands, has_bars = arguments(content)
    name, power = (head, None) if spelled(head) == "chi^2" else split_power(head)
    base, script = (name.base, name.script) if isinstance(name, Sub) else (name, None)
    word = spelled(script if script and name_of(base) in _FOR_A_DISTANCE else name).lower()
    if len(operands) == 2 and word in _DISTANCES:
        if word == "h" and not (script or (power and label(power) == "2")):
            message = "this may be a cross-entropy or the Hellinger distance; write d_H, or a sum"
            raise InputError(message, head.place)
        found: Term = Defined(_DISTANCES[word], _vectors(reader, operands, scope), place=head.place)
    elif name_of(base) == "D" and len(operands) == 2 and has_bars:
        found = _divergence(reader, _vectors(reader, operands, scope), script, scope)
    elif (
        name_of(base) == "H" and len(operands) == 1 and _may_be_distribution(reader, name, content)
    ):
        found = _entropy(reader, _vectors(reader, operands, scope), script, scope)
    else:
        return None
    return raised(reader, found, power, scope)


def _may_be_distribution(reader: Reader, name: Tree, operand: Tree) -> bool:
    """Whether H(...) is an entropy. H(X) has a random variable, and H(p) may have a number."""
    survey, used = reader.survey, {x.partition("_")[0] for x in operand.letters()}
    if survey.key(name) in survey.numbers or used & survey.indices:
        return False
    likely = DISTRIBUTION_LETTERS - survey.compared
    return bool(used & (likely | survey.vectors))


def _vectors(reader: Reader, operands: Sequence[Tree], scope: Scope) -> tuple[Term, ...]:
    return tuple(reader.term(operand, scope.whole("bare")) for operand in operands)


def _order(reader: Reader, script: Tree | None, scope: Scope) -> Term | None:
    """The order of a Rényi entropy or divergence. None is infinity."""
    if script is None:
        return build.number(1)
    if is_mark(script, "infinity"):
        return None
    is_word = len(label(script)) > 1 and not (name_of(script) or label(script).isdigit())
    if is_word or label(script) in ("0", "b", "f", "F", "phi", "varphi", "psi"):
        raise InputError("expected a positive order here, as in H_2 or D_\\alpha", script.place)
    return reader.term(script, scope.for_number())


def _entropy(reader: Reader, p: tuple[Term, ...], script: Tree | None, scope: Scope) -> Term:
    """Shannon's entropy, or Rényi's of the order in the script."""
    order = None if script and label(script) == "min" else _order(reader, script, scope)
    if order is None:
        reader.draft.distributions += p
        return Neg(Apply("log", (Reduce("max", p[0]),)))
    return (
        Defined("entropy", p) if order == build.number(1) else Defined("renyi_entropy", p, (order,))
    )


def _divergence(reader: Reader, pair: tuple[Term, ...], script: Tree | None, scope: Scope) -> Term:
    """The Kullback-Leibler divergence, or Rényi's of the order in the script."""
    order = _order(reader, script, scope)
    if order is None:
        reader.draft.distributions += pair
        return Apply("log", (Reduce("max", build.mul([pair[0], Inv(pair[1])])),))
    return Defined("kl", pair) if order == build.number(1) else Defined("renyi", pair, (order,))
