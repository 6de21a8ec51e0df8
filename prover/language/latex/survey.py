"""What the whole text shows of each letter, gathered before any formula is given its meaning."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise, takewhile

from prover.errors import InputError
from prover.language.latex.lexicon import INCLUSIONS
from prover.language.latex.tree import (
    Chain,
    Group,
    Letter,
    Listing,
    Negated,
    Operator,
    Row,
    Sub,
    Sup,
    Terms,
    Tree,
    argument,
    inside,
    is_dots,
    is_separator,
    labelled,
    listed,
    name_of,
    split_power,
    unbraced,
)
from prover.language.parsing import Formula
from prover.language.vocabulary import RANDOM_VARIABLES

_OF_RANDOM_VARIABLES = ("E", "Var", "Cov", "Pr")


@dataclass
class Survey:
    """Sets of names, by how the text uses them."""

    # The letters that operators run over, and those in their upper limits.
    indices: set[str] = field(default_factory=lambda: {"i", "j"})
    ends: set[str] = field(default_factory=set)
    # The names of sets, and the letters in any subscript.
    sets: set[str] = field(default_factory=set)
    subscripts: set[str] = field(default_factory=set)
    # The names that have an index as in x_i, and as in p(i).
    indexed: set[str] = field(default_factory=set)
    applied: set[str] = field(default_factory=set)
    # The keys of the names that stand with no bracket behind them: anywhere, and in the claim.
    numbers: set[str] = field(default_factory=set)
    numbers_in_claim: set[str] = field(default_factory=set)
    # The letters that a hypothesis bounds from above, or puts in an interval, as they stand.
    compared: set[str] = field(default_factory=set)
    # The letters anywhere in a norm or an inner product, and those that are surely vectors.
    in_norms: set[str] = field(default_factory=set)
    vectors: set[str] = field(default_factory=set)
    # The c of \|x - c\| may be a number, so only a dot makes a vector of it.
    likely_vectors: set[str] = field(default_factory=set)
    # The letters that are the length, and with an index a sequence.
    both: set[str] = field(default_factory=set)
    # Whether there is an expectation, a variance or a probability.
    random: bool = False
    # Whether a T stands anywhere else than as in x^T.
    has_number_t: bool = False

    def key(self, head: Tree) -> str:
        """One name for all entries of a sequence, and for any other letter its own."""
        if isinstance(head, Sub) and name_of(head.base) in self.indexed:
            return name_of(head.base) + "_"
        return labelled(head)


def survey(
    formulas: Sequence[Formula[Tree]], has_claim: bool, vectors: Iterable[str], sets: Iterable[str]
) -> Survey:
    """The survey of all LaTeX formulas of a statement.

    The first formula is the claim if ``has_claim``. ``vectors`` and ``sets`` are declared
    elsewhere.
    """
    found = Survey(sets=set(sets))
    by_formula = [[node for tree in x.items for node in tree.walk()] for x in formulas]
    nodes = [node for some in by_formula for node in some]
    for row in (node for node in nodes if isinstance(node, Row)):
        _note_last_indices(found, row)
    for node in nodes:
        if isinstance(node, Operator):
            _note_limits(found, node)
    for formula in [*formulas, *(x.formula for x in nodes if isinstance(x, Chain))]:
        _note_sets(found, formula)
    for formula in formulas[1:] if has_claim else formulas:
        is_interval = inside(formula.items[-1], "()", "[]", "(]", "[)")
        if is_interval or {"<", "<="}.intersection(formula.relations):
            found.compared.update(map(name_of, formula.items[:-1]))
    rows = [mark_operators(node.items) for node in nodes if isinstance(node, Row)]
    kinds = {x.kind for row in rows for x in row if isinstance(x, Operator)}
    found.random = not kinds.isdisjoint(_OF_RANDOM_VARIABLES)
    found.subscripts = set(subscript_letters((x for f in formulas for x in f.items), found.indices))
    _note_entries(found, nodes, [items for formula in formulas for items in formula.lists])
    for position, some in enumerate(by_formula):
        found.numbers |= _unapplied(found, some)
        if has_claim and not position:
            found.numbers_in_claim = set(found.numbers)
    _note_vectors(found, nodes, set(vectors))
    _refuse_differences(nodes)
    return found


def _note_vectors(found: Survey, nodes: Sequence[Tree], vectors: set[str]) -> None:
    """Notes the letters that are surely or likely vectors. ``vectors`` are the declared ones."""
    operands = [operand for node in nodes for operand in vector_operands(node)]
    found.in_norms = {name for operand in operands for name in operand.letters()}
    bold = {x.name for x in nodes if isinstance(x, Letter) and x.font == "bold"}
    sure = {*vectors, *found.indexed, *found.applied, *bold, *map(name_of, operands)}
    found.both = (found.ends | {"n"}) & found.indexed & found.numbers - found.in_norms - vectors
    found.vectors = sure - found.sets - found.both - {""}
    found.likely_vectors = found.vectors | {name_of(x) for y in operands for x in _terms(y)} - {""}
    scripts = {id(x.script) for x in nodes if isinstance(x, Sup)}
    found.has_number_t = any(name_of(x) == "T" and id(x) not in scripts for x in nodes)


def letters_to_tell_apart(formulas: Sequence[Formula[Tree]]) -> set[str]:
    """Each letter with its font, such as "X cal", if that letter is also written in another."""
    nodes = [node for formula in formulas for tree in formula.items for node in tree.walk()]
    fonts: dict[str, set[str]] = {}
    for node in nodes:
        if isinstance(node, Letter) and node.font not in ("word", "operator"):
            fonts.setdefault(node.name, set()).add(node.font)
    if formulas:
        _refuse_bold_beside_plain(formulas[0])
    return {
        f"{name} {font}"
        for name, used in fonts.items()
        for font in used - {"", "bold"}
        if len(used) > 1 and name != "e"
    }


def _refuse_bold_beside_plain(formula: Formula[Tree]) -> None:
    """Refuses a plain x beside a bold one, unless an index makes it an entry of that."""
    nodes = [node for tree in formula.items for node in tree.walk()]
    bold = {x.name for x in nodes if isinstance(x, Letter) and x.font == "bold"}
    if not bold:
        return
    scripted = {id(x) for node in nodes if isinstance(node, Sub) for x in node.children}
    scripted |= {id(first) for first, second in _neighbours(nodes) if argument(second)}
    for node in nodes:
        if name_of(node) in bold and isinstance(node, Letter) and not node.font:
            if id(node) not in scripted:
                message = f"{node.name} is written in two fonts; use one font, or another letter"
                raise InputError(message, node.place)


def mark_operators(items: Sequence[Tree]) -> list[Tree]:
    """The items with operators for a plain E before a bracket or capital, and P before an event."""
    marked = list(items)
    for position, (item, following) in enumerate(pairwise(items)):
        if name_of(item) not in ("E", "P"):
            continue
        while isinstance(following, Sub | Sup):
            following = following.base
        if name_of(item) == "E":
            near = {name for x in items[position + 1 : position + 3] for name in x.letters()}
            is_operand = name_of(following)[:1].isupper() or isinstance(following, Group)
            if is_operand or near & RANDOM_VARIABLES:
                marked[position] = Operator("E", place=item.place)
        elif is_event(inside(following, "()", "[]", "\\{\\}")):
            marked[position] = Operator("Pr", place=item.place)
    return marked


def is_event(tree: Tree | None) -> bool:
    """Whether it holds a relation, other than the bars that part two arguments."""
    return isinstance(tree, Chain) and not {"|", "||"}.issuperset(tree.formula.relations)


def vector_operands(node: Tree) -> Sequence[Tree]:
    """What a norm, an inner product or an average runs over."""
    content = inside(node, "||||", "<>", "bar")
    return [unbraced(x) for x in listed(content)] if content else ()


def subscript_letters(trees: Iterable[Tree], indices: Collection[str]) -> list[str]:
    """The letters in subscripts, and the ``indices`` in brackets after a letter, as in p(i)."""
    nodes = [node for tree in trees for node in tree.walk()]
    found = [x for n in nodes if isinstance(n, Sub) and name_of(n.base) for x in n.script.letters()]
    for first, second in _neighbours(nodes):
        if labelled(split_power(first)[0]) and name_of(argument(second)) in indices:
            found.append(name_of(argument(second)))
    return list(dict.fromkeys(found))


def _note_last_indices(found: Survey, row: Row) -> None:
    r"""Notes the k of \sum_{i<j<k} as an index if the terms have it as a subscript."""
    for position, item in enumerate(row.items):
        if isinstance(item, Operator) and isinstance(item.below, Chain):
            names, op = [name_of(x) for x in item.below.children], item.below.formula.relations[-1]
            # In \sum_{i \le k} x_i x_k it is more likely a limit.
            is_order = op == "<" or (op == "<=" and all(names) and names[-2:] != ["i", "k"])
            if names[-1] not in ("", "n", "N") and is_order and not item.above:
                rest = islice(row.items, position + 1, None)
                operand = takewhile(lambda x: not isinstance(x, Operator), rest)
                found.indices.update({names[-1]}.intersection(subscript_letters(operand, ())))


def _note_limits(found: Survey, operator: Operator) -> None:
    """Notes the indices of an operator, and the letters in its upper limit."""
    if operator.above:
        above = operator.above
        found.ends.update((above.children[-1] if isinstance(above, Chain) else above).letters())
    if isinstance(operator.below, Chain):
        lists, relations = operator.below.formula.lists, operator.below.formula.relations
        is_between = len(lists) > 2 and set(relations) <= {"<", "<=", "!="}
        named = [x for items in lists[1:-1] for x in items] if is_between else list(lists[0])
        found.indices.update(map(name_of, named))
        has_entries = any(isinstance(x, Sub) for x in operator.below.walk())
        if relations[-1] in ("<", "<=", "==") and not has_entries:
            found.ends.update(x for x in lists[-1][-1].letters() if x not in found.indices)
    elif operator.below:
        found.indices.update(map(name_of, listed(operator.below)))
    found.indices.discard("")


def _note_sets(found: Survey, formula: Formula[Tree]) -> None:
    """Notes the names that an inclusion, or the membership of an index, shows to be sets."""
    for (left, right), relation in zip(pairwise(formula.lists), formula.relations, strict=False):
        if relation in INCLUSIONS:
            found.sets.update(name for x in (*left, *right) for name in _set_names(x))
        elif relation in ("in", "notin") and name_of(left[-1]) in found.indices:
            found.sets.update(_set_names(right[0]))


def _set_names(tree: Tree) -> Iterator[str]:
    if isinstance(tree, Row):
        for item in tree.items:
            yield from _set_names(item)
    elif content := inside(tree, "()", "{}", "bar"):
        yield from _set_names(content)
    elif (name := labelled(split_power(tree)[0])) and not name.startswith("Delta"):
        yield name.removesuffix("_bar")


def _note_entries(found: Survey, nodes: Sequence[Tree], lists: list[tuple[Tree, ...]]) -> None:
    """Notes the names that have an index, or several subscripts beside dots."""
    for node in nodes:
        if isinstance(node, Sub) and not found.indices.isdisjoint(node.script.letters()):
            found.indexed.add(name_of(node.base))
    for first, second in _neighbours(nodes):
        if name_of(argument(second)) in found.indices:
            found.applied.add(labelled(split_power(first)[0]))
    for items in [*lists, *(x.items for x in nodes if isinstance(x, Row | Terms | Listing))]:
        if any(map(is_dots, items)):
            scripts: dict[str, set[Tree]] = {}
            for node in (x for item in items for x in item.walk() if isinstance(x, Sub)):
                scripts.setdefault(name_of(node.base), set()).add(node.script)
            found.indexed.update(name for name, used in scripts.items() if len(used) > 1)
    found.indexed.discard("")
    found.applied -= {"", *found.indices}


def _unapplied(found: Survey, nodes: Sequence[Tree]) -> set[str]:
    """The keys of the names that stand among the nodes with no bracket behind them."""
    hidden = {id(split_power(a)[0]) for a, b in _neighbours(nodes) if argument(b)}
    hidden |= {id(x) for node in nodes if isinstance(node, Sub) for x in node.children}
    return {found.key(x) for x in nodes if isinstance(x, Letter | Sub) and id(x) not in hidden}


def _refuse_differences(nodes: Sequence[Tree]) -> None:
    r"""Refuses a \Delta that only ever stands before a letter, as \Delta p_i may be one name."""
    deltas = [node for node in nodes if name_of(node) == "Delta"]
    pairs = _neighbours(nodes) if deltas else []
    prefixes = {id(a) for a, b in pairs if labelled(split_power(b)[0]) and not is_separator(b)}
    if deltas and all(id(delta) in prefixes for delta in deltas):
        message = "\\Delta may be a factor or part of a name; write \\cdot, or use one letter"
        raise InputError(message, deltas[0].place)


def _neighbours(nodes: Sequence[Tree]) -> list[tuple[Tree, Tree]]:
    """Each two items that stand side by side in some product."""
    return [pair for node in nodes if isinstance(node, Row) for pair in pairwise(node.items)]


def _terms(node: Tree) -> Iterator[Tree]:
    """The terms of a sum, without their signs."""
    if isinstance(node := unbraced(node), Terms | Negated):
        for child in node.children:
            yield from _terms(child)
    else:
        yield node
