"""What holds at each entry, whatever the goal is: its bounds, and its place within the totals."""

from collections.abc import Iterator
from contextlib import suppress

from prover.errors import CertificateError, InputError
from prover.kernel.algebra import LENGTH, ONE, ZERO, Poly, alone
from prover.kernel.atoms import Atom, is_reduced
from prover.kernel.steps import is_evident
from prover.search.proofs.equations import put_in
from prover.search.proofs.knowledge import Knowledge, all_atoms, extreme_side
from prover.search.proofs.lemmas import Lemma, by_adding, confirmed, sides_of


def at_each_entry(knowledge: Knowledge, atoms: list[Atom]) -> Iterator[Lemma]:
    """How an entry compares with a maximum, with its own sum, and with a total that is fixed."""
    for atom in atoms:
        yield from knowledge.members(atom)
        if atom == LENGTH:
            yield by_adding(ONE, "<=", alone(LENGTH))
        elif _is_plain_sum(atom):
            yield below_its_sum(knowledge, atom)
    for given in (x for x in knowledge.hypotheses if not x.gap.varies):
        for turn in (ONE, -ONE) if given.op == "==" else (ONE,):
            small, big = sides_of(given.gap * turn)
            whole = next(iter(small.atoms()), LENGTH)
            if small == alone(whole) and _is_plain_sum(whole):
                member = below_its_sum(knowledge, whole)
                op = "<" if "<" in (member.op, given.op) else "<="
                yield by_adding(member.small, op, big, [(member, ONE), (given, turn)])


def _is_plain_sum(atom: Atom) -> bool:
    return is_reduced(atom, "sum") and not atom.signed and atom != LENGTH


def below_its_sum(knowledge: Knowledge, whole: Atom) -> Lemma:
    """Strictly, if the other terms are positive and there is one."""
    summand = whole.parts[0]
    if knowledge.context.is_positive(summand) and (others := several_entries(knowledge)):
        return Lemma(summand, "<", alone(whole), "summand", (by_adding(ZERO, "<", summand), others))
    return knowledge.entry_of_sum(whole).lemma


def several_entries(knowledge: Knowledge) -> Lemma | None:
    """1 < n, if a hypothesis on the length says so."""
    for given in (h for h in knowledge.hypotheses if h.gap.atoms() == [LENGTH]):
        if confirmed(
            knowledge.context, lemma := by_adding(ONE, "<", alone(LENGTH), [(given, ONE)])
        ):
            return lemma
    return None


def bounds(knowledge: Knowledge, atoms: list[Atom]) -> list[Lemma]:
    """On each entry: from the hypotheses, with |u| <= c as two of them, and from the extremes."""
    given = [h for h in knowledge.hypotheses if h.op != "=="]
    found = [x for x in (*given, *two_sided(knowledge)) if x.gap.varies]
    extremes = (atom for atom in atoms if extreme_side(atom) and not atom.varies)
    return found + [x for atom in extremes for x in knowledge.members(atom) if x.gap.varies]


def two_sided(knowledge: Knowledge) -> Iterator[Lemma]:
    """u <= c and -u <= c, for each hypothesis |u| <= c."""
    for given in (h for h in knowledge.hypotheses if h.op != "=="):
        for value in _signed_values(knowledge, given.small):
            for side in (value, -value):
                below = Lemma(side, "<=", given.small, "absolute")
                yield by_adding(side, given.op, given.big, [(below, ONE), (given, ONE)])


def _signed_values(knowledge: Knowledge, size: Poly) -> list[Poly]:
    """u, if that is |u| for a u of unknown sign."""
    context = knowledge.context
    sizes = (a for a in size.atoms() if size == alone(a) and not context.known_sign(a))
    return [context.expand(context.signed(atom)) for atom in sizes]


def within_sums(knowledge: Knowledge, atoms: list[Atom]) -> Iterator[Lemma]:
    """g <= sum(g) for each slack g >= 0 of a bound, and for |u| - u and |u| + u.

    Only those that need no other totals than the ``atoms`` and n are given.
    """
    if knowledge.context.expectations:
        return
    signs = bounds(knowledge, atoms)
    for size in (atom.parts[0] for atom in atoms if is_reduced(atom, "sum")):
        for value in _signed_values(knowledge, size):
            signs += [Lemma(side, "<=", size, "absolute") for side in (value, -value)]
    for sign in signs:
        with suppress(CertificateError, InputError):
            lemma = put_in(knowledge, within_its_sum(knowledge, sign))
            totals = {a for a in all_atoms([lemma.gap]) if is_reduced(a, "sum")}
            if totals <= {LENGTH, *atoms} and not is_evident(knowledge.context, lemma.gap, False):
                yield lemma


def within_its_sum(knowledge: Knowledge, sign: Lemma) -> Lemma:
    """g <= sum(g), from 0 <= g."""
    whole = knowledge.expanded(knowledge.context.over_entries("sum", sign.gap))
    return Lemma(sign.gap, "<=", whole, "summand", (sign,))
