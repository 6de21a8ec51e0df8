"""A paper's conditions in the names of one link."""

import re
from dataclasses import dataclass, replace

from prover.language import vocabulary
from prover.language.notation import FUNCTIONS
from prover.refereeing.paper.conditions import Premise
from prover.refereeing.paper.nodes import (
    BIG_OPERATORS,
    DEFINING,
    ORDERS,
    Node,
    Nodes,
    is_symbol,
    latex,
    letters,
    walk,
)
from prover.refereeing.paper.notation import Notation
from prover.refereeing.reading import aggregates, shapes, vectors
from prover.refereeing.reading.names import Name, UnreadableError, plain_spelling
from prover.refereeing.reading.translation import Translator, Within

COMPARISONS = {*ORDERS, "=", r"\ne", *DEFINING}
_NO_NAMES = {*vocabulary.DECLARATIONS, *(x.plain for x in FUNCTIONS.values())} | set(
    "sum prod mean norm max min dot len sqrt tv kl chi2 hellinger entropy renyi E Var Cov Pr e pi "
    "if for from to in on numbers inf i".split()
)


@dataclass(frozen=True)
class Given:
    """A hypothesis for the reader, from the step's premise at ``index`` or else by convention.

    ``subjects`` are the names alone on a side, and ``defined`` is the one that it defines.
    """

    text: str
    names: frozenset[Name]
    index: int | None = None
    trusted: bool = True
    subjects: frozenset[Name] = frozenset()
    defined: frozenset[Name] = frozenset()
    # A convention in the paper's symbols, and why it is taken. What holds by its form has neither.
    convention: str = ""
    why: str = ""
    # For one that gives a vector's length, what is left of it without that.
    unsized: "Given | None" = None
    # Whether it has a sum or a range such as that from 1 to k, which makes k the length.
    has_limits: bool = False
    is_equation: bool = False
    is_special_case: bool = False
    is_entrywise: bool = False
    is_membership: bool = False
    is_distribution: bool = False
    is_uniform: bool = False
    # Whether it bounds its one name from below by a positive number. The search likes to be told.
    is_positive: bool = False


def shares_letters(premise: Premise, notation: Notation) -> bool:
    """Whether its sides have a letter in common, other than a count that one has as a limit."""
    left, right = letters(premise.left), letters(premise.right)
    return bool(left & right - notation.counts) or (
        left | right <= notation.counts and bool(left & right)
    )


def given(premise: Premise, over: frozenset[str], translator: Translator, index: int) -> Given:
    """The premise at ``index`` as a hypothesis for all values of the indices ``over``.

    Raises UnreadableError if the prover can't take it.
    """
    names, at = translator.names, Within(over)
    names.used = set()
    if premise.verbatim:
        return _verbatim(premise, translator, index)
    if translator.mode == "expectations" and _has_bare_random(premise, translator):
        # What a random variable is compared with may be random too.
        at = Within(is_random=True)
        if not (premise.is_authors or premise.defines or premise.source == "theorem"):
            raise UnreadableError("it may be an event")
    if over and translator.mode != "sums":
        raise UnreadableError
    if premise.relation == r"\in":
        found = _membership(premise, translator, at)
    elif premise.relation in COMPARISONS:
        found = _comparison(premise, translator, at)
    else:
        raise UnreadableError
    if over and not any(x.role == "sequence" for x in found.names):
        raise UnreadableError
    if over and premise.each:
        text = rf"{found.text} \text{{ for all }} {aggregates.limits(translator, premise.each, at)}"
        found = replace(found, text=text, names=found.names | names.used)
    heads = {x.head for x in walk(premise.left + premise.right)}
    has_aggregate = not heads.isdisjoint(BIG_OPERATORS) and bool(found.names & names.limited)
    is_listed = r"\dots" in heads and any(x.role == "sequence" for x in found.names)
    unsized = found.unsized and replace(found.unsized, index=index, trusted=premise.trusted)
    has_limits = has_aggregate or is_listed or bool(over and premise.each)
    return replace(
        found, index=index, trusted=premise.trusted, unsized=unsized, has_limits=has_limits
    )


def _comparison(premise: Premise, translator: Translator, at: Within) -> Given:
    sides_ = premise.left, premise.right
    is_vector = any(vectors.has_bare_vector(translator, x) for x in sides_)
    if is_vector and (translator.mode != "sums" or premise.relation == r"\ne"):
        raise UnreadableError
    (left, on_left), (right, on_right) = (
        translator.side(x, at, is_vector, lists=True) for x in sides_
    )
    alone = (
        one
        for one, other in ((on_left, on_right), (on_right, on_left))
        if len(one) == 1 and not one & other
    )
    subjects = frozenset(name for one in alone for name in one)
    is_equation = premise.relation in ("=", *DEFINING)
    return Given(
        f"{left} {'=' if is_equation else premise.relation} {right}",
        frozenset(on_left | on_right),
        subjects=subjects,
        defined=subjects & on_left if premise.defines else frozenset(),
        is_equation=is_equation,
        is_special_case=is_equation and latex(premise.right) == "0",
        is_entrywise=is_vector or bool(at.bound),
        is_positive=_is_positive(premise) and not premise.each,
    )


def _is_positive(premise: Premise) -> bool:
    small, big = (
        (premise.right, premise.left)
        if premise.relation in (">", r"\ge")
        else (premise.left, premise.right)
    )
    is_bound = (
        premise.relation in ORDERS
        and is_symbol(big)
        and not letters(big[0].sub)
        and len(small) == 1
    )
    return is_bound and small[0].kind == "number" and float(small[0].head) > 0


def _has_bare_random(premise: Premise, translator: Translator) -> bool:
    """Whether a random variable of the link stands in it outside every expectation."""
    probe = Translator(translator.notation, translator.mode, translator.names.copy())
    probe.names.numbers -= probe.names.random
    for side in (premise.left, premise.right if premise.relation != r"\in" else ()):
        if side:
            probe.row(side, Within())
    return not probe.names.numbers.isdisjoint(probe.names.random)


def _membership(premise: Premise, translator: Translator, at: Within) -> Given:
    if len(premise.right) != 1 and not premise.is_simplex:
        raise UnreadableError
    members, names = premise.right[0], translator.names
    size = _size(premise)
    if not (premise.is_simplex or size):
        subject, subjects = translator.side(premise.left, at, is_vector=False, lists=True)
        text = rf"{subject} \in {_set(members, translator, at)}"
        return Given(
            text, frozenset(subjects | names.used), subjects=frozenset(subjects), is_membership=True
        )
    # A vector that the link does not have would lend its length to those that it has.
    is_known = is_symbol(premise.left) and (latex(premise.left), "sequence") in names.by_text
    if (
        not is_known
        or translator.mode != "sums"
        or at.bound
        or any(x.head in (r"\times", ",") for x in size)
    ):
        raise UnreadableError
    vector = names.of(premise.left, "sequence")
    alone = frozenset([vector])
    unsized = Given(
        vector.said_to_be("distribution" if premise.is_simplex else "real"),
        alone,
        subjects=alone,
        is_membership=True,
        is_distribution=premise.is_simplex,
    )
    names.distributions |= alone if premise.is_simplex else set()
    if premise.is_simplex and not (size and shapes.is_affine(size) and "cal" not in latex(size)):
        return unsized
    names.limits |= letters(size)
    if premise.is_simplex:
        text = rf"\Delta_{{{translator.row(size, at)}}}"
    else:
        text = _set(replace(members, sup=()), translator, at) + translator.power(size, at)
    return replace(
        unsized, text=rf"{vector.latex} \in {text}", names=frozenset(names.used), unsized=unsized
    )


def _size(premise: Premise) -> Nodes:
    """The n of R^n, of Delta_n or of Delta([n])."""
    members = premise.right[0]
    if premise.right[1:]:
        inner = premise.right[1].content
        return inner[0].content if len(inner) == 1 and inner[0].is_in("[") else ()
    if premise.is_simplex and members.sub:
        return members.sub[0].content if members.sub[0].is_in("[") else members.sub
    return () if latex(members.sup) in ("+", "*") else members.sup


def _set(members: Node, translator: Translator, at: Within) -> str:
    """An interval, a range of whole numbers, or a set such as R_+."""
    if members.kind == "bracket" and not (members.sub or members.sup):
        content = translator.row(members.content, replace(at, is_dotted=False), (",",))
        return f"{members.head} {content} {members.close}"
    is_styled = (
        members.kind == "letter" and members.head != members.name and "cal" not in members.head
    )
    if is_styled and members.name in ("R", "Z", "N") and not letters(members.sub):
        return replace(members, head=rf"\mathbb{{{members.name}}}").latex
    raise UnreadableError


def _verbatim(premise: Premise, translator: Translator, index: int) -> Given:
    """The given for an author's own words, which go to the reader as they are."""
    text, names = plain_spelling(premise.verbatim), translator.names
    by_name = {x.name: x for x in names.by_text.values() if x.symbol}
    if "\\" in text:
        spoken = re.sub(r"\\text\{[^{}]*\}", " ", text)
        words = [x.lstrip("\\") for x in re.findall(r"\\[A-Za-z]+|[A-Za-z]", spoken)]
        words = [
            x
            for x in words
            if x in by_name
            or (x in vocabulary.GREEK | {"eps"})
            or (len(x) == 1 and x not in "ijeRNZ")
        ]
    else:
        words = [x for x in re.findall(r"(?<![0-9.])[A-Za-z]\w*", text) if x not in _NO_NAMES]
    for word in words:
        symbol = Node(
            "letter", word if len(word) == 1 else f"\\{word}".replace(r"\eps", r"\varepsilon")
        )
        is_new_number = word not in by_name and not re.search(
            r"\[|_|sum|norm|max|min|mean|E\(", text
        )
        if is_new_number and (len(word) == 1 or word in {*vocabulary.GREEK, "eps"}):
            by_name[word] = names.of((symbol,), "scalar", symbol)
        if word not in by_name or by_name[word].name != word:
            raise UnreadableError
    return Given(text, frozenset(by_name[x] for x in words), index)
