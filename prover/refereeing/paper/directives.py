"""The conditions that an author gives in a comment or on the command line."""

import re
from collections.abc import Sequence

from prover.errors import InputError
from prover.language.latex.macros.tokens import Token, spelled
from prover.refereeing.paper import formulas
from prover.refereeing.paper.conditions import Premise, Source, defined_symbol, pairs
from prover.refereeing.paper.lists import formulas_in
from prover.refereeing.paper.nodes import has_relation, walk
from prover.refereeing.paper.phrases import Inline, lowered, pieces
from prover.refereeing.paper.stances import said_in

_PLAIN = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{3}|==|!=|\*|\^\s*[-(]|\^\d\d")
_DECLARATION = re.compile(r"[\w\s,]+\s(?:[a-z]{4,}|odd)(?:\s.*)?|.*\\text.*|.*\sin\s.*")


def assumed(
    tokens: Sequence[Token], source: Source, file: str = "", line: int = 0
) -> list[Premise]:
    """The conditions in LaTeX with or without $, or in plain syntax."""
    text = spelled(tokens)
    if "$" in text:
        spoken = lowered(pieces(tokens))
        said = said_in(spoken, "assume") if any(isinstance(x, Inline) for x in spoken) else []
        found = [
            (x.nodes, x.each or ()) for x in said if x.stance == "assume" and has_relation(x.nodes)
        ]
    else:
        nodes = formulas.parse(tokens)
        is_ours = not any(
            x.kind in ("text", "flaw", "gap") or x.head == r"\forall" for x in walk(nodes)
        )
        is_ours &= "\\" in text or not _PLAIN.search(text)
        found = [(x, ()) for x in formulas_in(nodes) if is_ours and has_relation(x)]
    premises = [
        Premise(
            left,
            relation,
            right,
            source,
            file,
            line,
            each,
            defines=relation in ("=", ":=") and bool(defined_symbol(left)),
        )
        for formula, each in found
        for left, relation, right in pairs(formula)
    ]
    if premises:
        return premises
    if not (re.search(r"[<>=≤≥∈]|\\(?:[lg]e|in|ne|subset)", text) or _DECLARATION.fullmatch(text)):
        where = f"{file}:{line}: " if file else ""
        raise InputError(f"{where}expected a condition to assume, such as x > 0, not '{text[:60]}'")
    return [Premise((), "", (), source, file, line, verbatim=text)]
