"""Documents that mix prose, formulas and results, for packages that build on the prover."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from html import escape
from itertools import zip_longest

from prover.kernel.statement import Domain, Statement
from prover.language.binding import Roles
from prover.language.plain import parse_expression, parse_links
from prover.render import latex, text
from prover.render.document import (
    Block,
    Display,
    Document,
    Heading,
    Inline,
    Paragraph,
    Table,
    Whole,
)
from prover.render.typeset import RELATIONS
from prover.result import Result

# In points. A line has 345, and a tag needs some.
_SHORT_CHAIN, _RELATION_WIDTH = 300, 14
_REFERENCE = re.compile(r"\b(Lemma|Theorem|Remark) \\?#(\d+)")
# Under names of their own, these can't clash with a paper's. Only the proof comes with amsthm.
_ENVIRONMENTS = r"""\ifcsname reportlemma\endcsname\else
\newtheorem{reportlemma}{Lemma}[section]
\newtheorem{reporttheorem}[reportlemma]{Theorem}
\newtheorem{reportremark}[reportlemma]{Remark}
\fi
\ifcsname proof\endcsname\else
\newenvironment{proof}{\par\noindent\textit{Proof.} }{\par\medskip}
\fi"""


@dataclass(frozen=True)
class _Opening:
    """The start of a lemma or the like: as LaTeX, and as the lead of its first paragraph."""

    latex: str
    lead: str


@dataclass(frozen=True)
class _Closing:
    latex: str


class Report:
    """Text and LaTeX from one description. Formulas are given in plain syntax.

    In prose a formula stands between backticks, and with a leading @ it speaks of whole
    sequences rather than of their entries. All else is text, and is escaped for LaTeX.
    "Lemma #2" refers to the second of the numbered statements.

    >>> report = Report("Squares", sequences=["x"])
    >>> report.paragraph("Each `x^2` is small:")
    >>> report.display("sum(x^2) <= 1")
    >>> "$x_i^2$" in report.latex()
    True
    """

    def __init__(self, title: str, *, sequences: Iterable[str] = (), index_set: str = "") -> None:
        self.title = title
        self._parts: list[Document | _Opening | _Closing] = []
        self._statements = 0
        self._assumed: list[str] = []
        self.notation(sequences=sequences, index_set=index_set)

    def notation(self, *, sequences: Iterable[str] = (), index_set: str = "") -> None:
        """From here on these names are sequences, and sums run over this set."""
        domains: dict[str, Domain] = dict.fromkeys(sequences, "real")
        self._notation = Statement((), (), domains, {}, index_set=index_set)
        self._roles = Roles(domains)

    def _add(self, block: Block) -> None:
        last = self._parts[-1] if self._parts else None
        is_open = isinstance(last, Document) and last.notation == self._notation
        if isinstance(last, Document) and is_open and not isinstance(block, Heading):
            self._parts[-1] = Document(self._notation, [*last.blocks, block])
        else:
            self._parts.append(Document(self._notation, [block]))

    def heading(self, heading: str) -> None:
        self._add(Heading(heading))

    def paragraph(self, prose: str, lead: str = "") -> None:
        self._add(Paragraph(self._inline(prose), lead))

    def display(self, relation: str, note: str = "") -> None:
        """A relation or a chain. The note stands beside its last line."""
        links = map(self._roles.bind_relation, parse_links(relation, "a formula"))
        display = Display.of(*links)
        *lines, last = display.lines
        self._add(Display(display.first, [*lines, replace(last, note=note)]))

    @contextmanager
    def statement(self, kind: str, title: str) -> Iterator[None]:
        """What is added inside is a numbered "Lemma", "Theorem" or "Remark"."""
        self._statements += 1
        name, upright = f"report{kind.lower()}", r"\normalfont" if kind == "Remark" else ""
        opening = rf"\begin{{{name}}}[{{{latex.escape(title)}}}]\sloppy{upright}"
        self._parts.append(_Opening(opening, f"{kind} {self._statements} ({title})."))
        yield
        self._parts.append(_Closing(rf"\end{{{name}}}"))

    @contextmanager
    def proof(self) -> Iterator[None]:
        """What is added inside is the proof of the statement before it."""
        self._parts.append(_Opening(r"\begin{proof}\sloppy", "Proof."))
        yield
        self._parts.append(_Closing(r"\end{proof}"))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """Each cell is all prose or one formula."""
        cells = [[next(iter(self._inline(cell)), "") for cell in row] for row in (header, *rows)]
        self._add(Table(cells[0], cells[1:]))

    def result(self, result: Result) -> None:
        """The statement as read, with its derivation or counterexample.

        If it has the hypotheses of the result before it, they are not listed again.
        """
        first, *others = result.documents()
        if result.hypotheses and result.assume == self._assumed:
            claim = Display.of(*first.notation.claim)
            opening = Paragraph(["Under the same hypotheses,"], "Statement.")
            if claim in first.blocks:
                first = replace(first, blocks=[opening, *first.blocks[first.blocks.index(claim) :]])
        self._assumed = result.assume
        self._parts += [first, *others]

    def text(self) -> str:
        return "\n\n".join([f"{self.title}\n{'=' * len(self.title)}", *self._pages(text.to_text)])

    def latex(self, *, standalone: bool = False) -> str:
        """A section that needs amsmath; or, if ``standalone``, a document with it as appendix."""
        lines = [rf"\section{{{latex.escape(self.title)}}}"]
        if self._statements:
            lines.append(_ENVIRONMENTS)
        for part, following in zip_longest(self._parts, self._parts[1:]):
            written = _with_short_chains(part) if isinstance(part, Document) else part.latex
            # The end of a proof is marked on its last line, so the paragraph must stay open.
            is_last = isinstance(following, _Closing)
            lines.append(written.replace(r"\par\endgroup", r"\endgroup") if is_last else written)
        body = _REFERENCE.sub(r"\1~\\thesection.\2", "\n".join(lines))
        return latex.whole_document("\\appendix\n" + body) if standalone else body

    def html(self) -> str:
        """A fragment with its formulas in MathML, as for a notebook."""
        from prover.render.web.mathml import to_html

        return "\n".join([f"<h2>{escape(self.title)}</h2>", *self._pages(to_html)])

    def _pages(self, write: Callable[[Document], str]) -> Iterator[str]:
        """For the formats with no environments, in which a statement begins with a lead."""
        for before, part in zip([None, *self._parts], self._parts, strict=False):
            if isinstance(part, Document):
                blocks = list(map(_with_numbers, part.blocks))
                if isinstance(before, _Opening) and isinstance(blocks[0], Paragraph):
                    blocks[0] = replace(blocks[0], lead=before.lead)
                elif isinstance(before, _Opening):
                    blocks.insert(0, Paragraph([], before.lead))
                yield write(replace(part, blocks=blocks))

    def _inline(self, prose: str) -> list[Inline]:
        parts: list[Inline] = []
        for position, piece in enumerate(prose.split("`")):
            if position % 2 == 0:
                parts += [piece] if piece else []
            elif piece.startswith("@"):
                parts.append(Whole(self._roles.bind(parse_expression(piece[1:], "a formula"))))
            elif re.search("[<>=]", re.sub(r"\[[^\]]*\]|\bif\b[^()]*", "", piece)):
                parts += map(self._roles.bind_relation, parse_links(piece, "a formula"))
            else:
                parts.append(self._roles.bind(parse_expression(piece, "a formula")))
        return parts


def _with_numbers(block: Block) -> Block:
    """With "Lemma #2" as "Lemma 2"."""
    if not isinstance(block, Paragraph):
        return block
    parts = [_REFERENCE.sub(r"\1 \2", x) if isinstance(x, str) else x for x in block.parts]
    return replace(block, parts=parts)


def _with_short_chains(document: Document) -> str:
    """As LaTeX, with each chain on one line if it fits there and has one note at most."""
    written, writer = latex.to_latex(document), latex.Writer(document.notation)
    for chain in (x for x in document.blocks if isinstance(x, Display) and len(x.lines) > 1):
        first, *boxes = map(writer.large.box, (chain.first, *(x.expr for x in chain.lines)))
        width = first.width + sum(box.width + _RELATION_WIDTH for box in boxes)
        if width > _SHORT_CHAIN or any(line.note for line in chain.lines[:-1]):
            continue
        links = (
            f" {RELATIONS[x.op]} {box.latex}" for x, box in zip(chain.lines, boxes, strict=True)
        )
        row, note = first.latex + "".join(links), chain.lines[-1].note
        for stop in ",.":
            line = row + stop + latex.tag(note)
            one_line = f"\\begin{{gather*}}\n{line}\n\\end{{gather*}}"
            written = written.replace(writer.display(chain, stop), one_line)
    return written.replace("\n\\end{gather*}\n\\begin{gather*}", r" \\")
