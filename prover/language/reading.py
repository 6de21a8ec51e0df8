"""One Statement from a claim and its hypotheses, in whichever notations they come."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from prover import clock, limits
from prover.errors import InputError, Place, TooLargeError
from prover.kernel.statement import Relation, Statement, check_counts
from prover.kernel.terms import Term
from prover.language import plain_texts
from prover.language.doubts import TwoRangesError
from prover.language.draft import Draft
from prover.language.finishing import finish
from prover.language.guesses import Guess
from prover.language.hints import Reading
from prover.language.latex import grammar as latex_grammar
from prover.language.latex.survey import letters_to_tell_apart
from prover.language.latex.texts import LatexTexts, Text
from prover.language.latex.tokens import has_unknown_word
from prover.language.letters import Clause
from prover.language.parsing import Formula
from prover.language.plain_texts import PlainTexts
from prover.language.printing import show_claim
from prover.language.rows import read_rows

# What only LaTeX has, and what only plain syntax has.
_LATEX_MARK = re.compile(r"[\\${|‖∥∑∏√∈⟨…⋯𝔼ᵢⱼₖₙ₀-₉⇒⟹⊆⊂⌊⌈]|\.\.|\sin\s+[\[(]")
_PLAIN_MARK = re.compile(
    r"\b(?:sum|prod|mean|norm|abs|sqrt|max|min)\s*\(|(?<!\^)\*|==|\b(?:length|index|numbers)\s*$"
    r"|_(?:hat|bar|tilde|star|prime)\b|\b[a-z]\[[^\]<>]*\]"
)
_BRACKET_OR_CONNECTIVE = re.compile(
    r"[()]|(?<=[\w)]),?\s+(?P<connective>for(?: all| any| each| every)?|where|if|when(?:ever)?)\s"
)
_ENTRY_OR_INDEX = re.compile(r"\[|_[a-z]\b|\b[ij]\b")
_SHARED = "shared hypothesis"

# A text as it was parsed.
_Parsed = Formula[Term] | Text


class Shared(str):
    """A hypothesis for many statements at once, so it may declare names that one of them lacks."""


class _Plain(str):
    """A hypothesis of our own, which is never LaTeX."""


class _Condition(str):
    """A hypothesis that was written after the claim."""


def read_statement(claim: object, assume: Iterable[object] | str = ()) -> Statement:
    """The widest reading of a claim with its hypotheses. See ``read``."""
    return read(claim, assume).statement


def read(claim: object, assume: Iterable[object] | str = ()) -> Reading:
    """The statement, with the guesses that its reading rests on. Raises InputError if it has none.

    ``claim`` is text, a sympy relation or rows, and each hypothesis is text or a sympy relation.
    """
    given: list[object] = (
        list(assume) if isinstance(assume, Iterable) and not isinstance(assume, str) else [assume]
    )
    if not (isinstance(claim, str) or _is_sympy(claim)):
        rows = read_rows(claim)
        return read(show_claim(rows), given) if given else Reading(rows, frozenset(rows.sequences))
    draft = _drafted(claim, given)
    for clause in draft.claim:
        if clause.relation.op == "!=":
            place = clause.relation.right.place
            raise InputError("expected an inequality or an equation, not !=", place)
    draft.declared = [x for x in draft.declared if not (x.place and _SHARED in x.place.source)]
    try:
        statement = finish(draft)
    except TwoRangesError as doubt:
        # A subset may be the whole, so a proof for every subset holds either way.
        subset, whole = f"{doubt.name} subset", f"{doubt.name} == 1"
        wider = read(claim, [*given, _Plain(subset)])
        guesses = (Guess(doubt.message, subset, (whole,)), *wider.guesses)
        narrowed = partial(_narrowest, claim, [*given, _Plain(subset)], guesses)
        return replace(wider, guesses=guesses, narrowest=narrowed)
    narrowest = partial(_narrowest, claim, given, draft.guesses) if draft.guesses else None
    series = draft.series_end is not None, draft.assumes_convergence
    return Reading(statement, frozenset(draft.domains), tuple(draft.guesses), narrowest, *series)


def _narrowest(claim: object, given: Sequence[object], guesses: Sequence[Guess]) -> Statement:
    """The reading that all others imply. Raises InputError if the language can't state it."""
    for guess in guesses:
        if not guess.narrower:
            raise InputError(str(guess))
    narrower = [*given, *(_Plain(text) for guess in guesses for text in guess.narrower)]
    reading = read(claim, narrower)
    # A hypothesis that settles one guess may raise another.
    added = {x for x in narrower if isinstance(x, _Plain)}
    further = [guess for guess in reading.guesses if not added.issuperset(guess.narrower)]
    return _narrowest(claim, narrower, further) if further else reading.statement


def read_expression(text: str, source: str, sequences: Iterable[str] = ()) -> Term:
    """One expression, with these names as sequences unless its own indices say otherwise."""
    # With an index, as in mp_i, letters side by side are a product.
    parsed = _parse(text, source, prefer_latex=bool(re.search(r"_[ij]\b", text)))
    formulas = [parsed] if isinstance(parsed, Formula) else [x.formula for x in parsed]
    if len(formulas) > 1 or formulas[0].relations or len(formulas[0].items) > 1:
        raise InputError("expected one expression, with no relation", Place(source, text, 0))
    draft = Draft()
    if isinstance(parsed, Formula):
        term = PlainTexts(draft, parsed, []).term(parsed.items[0])
    else:
        term = LatexTexts(draft, parsed, []).term(parsed[0].formula.items[0])
    draft.claim.append(Clause(Relation(term, ">=", term)))
    draft.roles = dict.fromkeys(sequences, "sequence") | draft.roles
    return finish(draft).claim[0].left


def _drafted(claim: object, given: Sequence[object]) -> Draft:
    """The draft that has the claim and each hypothesis, in whichever notation each comes."""
    # Each name may also have a role, a domain and a kind declared.
    check_counts(hypotheses=len(given) - 3 * (limits.NAMES + 1))
    if given and sum(len(x) for x in (claim, *given) if isinstance(x, str)) > 2 * limits.CHARACTERS:
        raise TooLargeError(f"over {2 * limits.CHARACTERS:,} characters with the hypotheses")
    claim, conditions = _condition_apart(claim)
    given = [*given, *conditions]
    parsed = _parse_all(claim, given, ())
    latex = [x.formula for text in parsed if isinstance(text, list) for x in text]
    if apart := letters_to_tell_apart(latex):
        parsed = _parse_all(claim, given, apart)
    first, *others = parsed
    draft = Draft()
    in_plain = PlainTexts(
        draft,
        first if isinstance(first, Formula) else None,
        [x for x in others if isinstance(x, Formula)],
    )
    in_latex = LatexTexts(
        draft,
        first if isinstance(first, list) else None,
        [x for x in others if isinstance(x, list)],
    )
    if isinstance(first, Formula):
        in_plain.take_claim(first)
    elif first:
        in_latex.take_claim(first)
    else:
        draft.claim += map(Clause, _from_sympy(claim, draft))
    for hypothesis, text in zip(given, others, strict=True):
        clock.remaining()
        if isinstance(text, Formula):
            in_plain.take_hypothesis(text)
        elif text:
            in_latex.take_hypothesis(text)
        else:
            for relation in _from_sympy(hypothesis, draft):
                draft.suppose(relation)
    return draft


def _parse_all(
    claim: object, given: Sequence[object], apart: Collection[str]
) -> list[_Parsed | None]:
    """The claim and then each hypothesis as parsed, with None for one in sympy.

    ``apart`` are the letters whose font is a part of their name.
    """
    has_latex = any(_LATEX_MARK.search(x) for x in (claim, *given) if isinstance(x, str))
    parsed: list[_Parsed | None] = [None]
    if isinstance(claim, str):
        parsed = [_parse(claim, "the statement", has_latex, apart)]
        has_latex = isinstance(parsed[0], list)
    shared = 0
    for number, hypothesis in enumerate(given, 1):
        shared += isinstance(hypothesis, Shared)
        source = f"{_SHARED} {shared}" if isinstance(hypothesis, Shared) else f"hypothesis {number}"
        if isinstance(hypothesis, _Condition):
            source = "the condition"
        if isinstance(hypothesis, str):
            parsed.append(_parse(hypothesis, source, has_latex, apart))
        elif _is_sympy(hypothesis):
            parsed.append(None)
        else:
            raise InputError(f"expected hypothesis {number} as text or a sympy relation")
    return parsed


def _is_sympy(item: object) -> bool:
    return type(item).__module__.startswith("sympy.") and not getattr(item, "is_Matrix", False)


def _from_sympy(relation: object, draft: Draft) -> list[Relation]:
    # Importing sympy takes a good part of a second, and text does not need it.
    from prover.language.from_sympy import read_sympy

    return read_sympy(relation, draft)


def _parse(text: str, source: str, prefer_latex: bool, apart: Collection[str] = ()) -> _Parsed:
    """The text in the notation that its marks show.

    With no mark of either, it is tried first in that of its neighbours, and then in the other. If
    both fail, the first error is raised.
    """
    if not text.strip():
        raise InputError("expected an inequality", Place(source, text, 0))
    as_latex = partial(latex_grammar.parse, text, source, apart)
    as_plain = partial(plain_texts.parse, text, source)
    if _LATEX_MARK.search(text):
        return as_latex()
    if _PLAIN_MARK.search(text) or isinstance(text, _Plain):
        return as_plain()
    latex_first = prefer_latex or "E[" in text
    try:
        return as_latex() if latex_first else as_plain()
    except TooLargeError:
        raise
    except InputError:
        # Letters side by side are a product in LaTeX, so a name must not be taken for one.
        if latex_first or not has_unknown_word(text):
            with suppress(InputError):
                return as_plain() if latex_first else as_latex()
        raise


def _condition_apart(claim: object) -> tuple[object, list[str]]:
    """A plain claim without its closing "for x > 0", and that condition, at its own columns.

    A claim about single entries stays whole, since its condition may be one on their index.
    """
    if not isinstance(claim, str) or _LATEX_MARK.search(claim) or not _PLAIN_MARK.search(claim):
        return claim, []
    depth = 0
    for match in _BRACKET_OR_CONNECTIVE.finditer(claim):
        depth += {"(": 1, ")": -1}.get(match[0], 0)
        if match["connective"] and not depth and not _ENTRY_OR_INDEX.search(claim):
            has_relation = re.search("[<>=≤≥≠]", claim[match.end() :])
            start = match.end() if has_relation else match.start()
            return claim[: match.start()], [_Condition(" " * start + claim[start:])]
    return claim, []
