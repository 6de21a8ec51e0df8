"""A review as one page. Formulas are MathML, so it needs no script and no network."""

import re
from collections.abc import Sequence
from html import escape, unescape
from importlib.resources import files
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from prover.refereeing.links import Condition, Link
from prover.render.web.mathml import to_html

if TYPE_CHECKING:
    from prover.refereeing.review import Review

_TAGS = frozenset(
    "math mrow mi mn mo mtext mspace msub msup msubsup munder mover munderover mfrac msqrt mroot "
    "mstyle mtable mtr mtd".split()
)
_ATTRIBUTES = frozenset(
    "mathvariant linethickness accent stretchy fence minsize maxsize width lspace rspace".split()
)
_MARKS = {"proved": "✓", "question": "?", "refuted": "✗", "unknown": "–", "skipped": "·"}
_BREAKS = frozenset("=<>≤≥≲≳+−·⋅×")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def to_page(review: "Review") -> str:
    boxes = "".join(
        f'<input type="checkbox" id="{status}" checked>'
        f'<label for="{status}" class="{status}">{_MARKS[status]} {count} {status}</label>\n'
        for status, count in review.counts.items()
        if count
    )
    grave = [
        f'<a href="#link{k}">{escape(x.file)}:{x.line}</a>'
        for k, x in enumerate(review.links)
        if x.status in ("question", "refuted")
    ]
    sections, number = [], 0
    for display in review.displays:
        sections.append(_display(display, number))
        number += len(display)
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    return (
        f'<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Review of {escape(review.paper)}</title>\n<style>\n{style}</style>\n<main>\n"
        f"<h1>Review of {escape(review.paper)}</h1>\n"
        f"<p>{escape(review.summary)}. Click a link for its proof, counterexample or reason.</p>\n"
        + (f"<p>Look first at {', '.join(grave)}.</p>\n" if grave else "")
        + boxes
        + "\n".join(sections)
        + "\n</main>\n</html>"
    )


def _display(links: Sequence[Link], first: int) -> str:
    rows = "".join(_link(link, first + k) for k, link in enumerate(links))
    return f"<section><h2>{escape(links[0].file)}:{links[0].line}</h2>\n{rows}</section>"


def _link(link: Link, number: int) -> str:
    parts = []
    if link.assume:
        lead = "The proof uses" if link.status == "proved" else "The conditions found are"
        items = "".join(f"<li>{_condition(x, link)}</li>" for x in link.assume)
        parts.append(f"<p>{lead}:</p><ul>{items}</ul>")
    parts += (
        f"<p><code>{escape(name)}</code> stands for {_math(x)}.</p>"
        for name, x in link.unknowns.items()
    )
    if link.suffices:
        options = ", or if ".join(f"<code>{escape(x)}</code>" for x in link.suffices)
        parts.append(f"<p>It would hold if {options}.</p>")
    if link.result is None:
        parts.insert(0, f"<p>{escape(link.reason[:1].upper() + link.reason[1:])}.</p>")
    else:
        parts += map(to_html, link.result.documents())
    status = f"{_MARKS[link.status]} {link.status}<small>line {link.line}</small>"
    return (
        f'<details class="{link.status}" id="link{number}"><summary>'
        f'<span class="status">{status}</span><span class="formula">{_math(link.latex)}</span>'
        f"</summary>\n<div>{''.join(parts)}</div></details>\n"
    )


def _condition(condition: Condition, link: Link) -> str:
    is_words = re.search(r"(?<![\\A-Za-z{])[a-z]{3}| is ", condition.text)
    text = (
        f"<code>{escape(condition.text)}</code>"
        if is_words
        else _math(condition.text.replace(">=", r"\ge"))
    )
    return f"{text} ({escape(condition.place(link.file))})"


def _math(latex: str) -> str:
    shown = re.sub(r"\\(sum|prod)_", r"\\\1\\limits_", latex.replace(r"\|", "‖"))
    if r"\frac" in shown and shown.count("(") == shown.count(")"):
        shown = shown.replace("(", r"{\left(").replace(")", r"\right)}")
    try:
        return "<wbr>".join(map(_serialised, _pieces(convert_to_element(shown))))
    except Exception:  # The converter has no one class for what it refuses.
        return f"<code>{escape(latex)}</code>"


def _pieces(math: Element) -> list[Element]:
    """The formula in parts, between which a line may break: before a relation or a sign."""
    pieces = [Element("math")]
    for part in math[0]:
        if len(pieces[-1]) and part.tag == "mo" and unescape(part.text or "") in _BREAKS:
            pieces.append(Element("math"))
            # Without an operand before it, a sign is spaced as that of a negative number.
            pieces[-1].append(Element("mi"))
        pieces[-1].append(part)
    return pieces


def _serialised(element: Element) -> str:
    """An element as HTML. Only MathML's tags and harmless attributes pass, so text stays text."""
    tag = element.tag if element.tag in _TAGS else "mrow"
    kept = {name: value for name, value in element.attrib.items() if name in _ATTRIBUTES}
    if tag == "math":
        kept["displaystyle"] = "true"
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept.items())
    inner = escape(unescape(element.text or "")) + "".join(map(_serialised, element))
    return f"<{tag}{attributes}>{inner}</{tag}>"
