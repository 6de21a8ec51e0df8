"""A name before a bracket: an entry, a function, an indicator, or else a factor."""

from prover.errors import InputError
from prover.kernel.terms import Apply, Call, Entry, Inv, Range, Reduce, Term, Var
from prover.language import build, notation, vocabulary
from prover.language.affine import affine
from prover.language.latex import events, lexicon, quantities
from prover.language.latex.scope import Reader, Scope, raised
from prover.language.latex.survey import is_event
from prover.language.latex.tree import (
    Chain,
    Function,
    Letter,
    Listing,
    Negated,
    Numeral,
    Sub,
    Tree,
    argument,
    inside,
    is_one,
    labelled,
    name_of,
    split_power,
)
from prover.language.letters import UNNAMED

# Before a bracket, these are more likely functions than factors.
_FUNCTION_LETTERS = {*"fghFGH", "phi", "varphi", "psi", "Phi", "Psi", "Gamma", "ell", "zeta"}
_ORDER_LETTERS = {"O", "o", "Omega", "Theta"}


def applied(reader: Reader, head: Tree, following: Tree, scope: Scope) -> Term | None:
    """The term for ``head`` applied to the bracket ``following``, or None if they are factors."""
    bracket, power = split_power(following)
    found = _indicator(reader, head, bracket, scope)
    if found is None and (content := argument(bracket)) and quantities.spelled(_base(head)):
        found = _at(reader, head, content, scope)
    return raised(reader, found, power, scope) if found else None


def is_indicator(head: Tree) -> bool:
    """Whether it is 1, I or chi, which stand for an indicator before a condition."""
    return is_one(head) or name_of(head) in ("I", "chi", "I_bb")


def function_at(reader: Reader, function: Function, operand: Term, scope: Scope) -> Term:
    r"""A command such as ``\log_2`` or ``\sin^2``, applied to the operand."""
    name, place = function.name, function.place
    if function.below and name != "log":
        raise InputError(f"expected no subscript on \\{name}", function.below.place)
    if function.below:
        base = reader.term(function.below, scope.for_number())
        value: Term = Apply("log_base", (operand, base), place=place)
    elif name in notation.BASES:
        value = Apply("log_base", (operand, build.number(notation.BASES[name])), place=place)
    elif name == "sgn":
        reader.draft.note_sign_matters(operand)
        value = build.minus(*(Apply(op, (operand, build.number(0))) for op in "><"))
    elif name in lexicon.QUOTIENTS:
        above, below = lexicon.QUOTIENTS[name]
        top = Apply(above, (operand,)) if above else build.number(1)
        value = build.mul([top, Inv(Apply(below, (operand,), place=place))])
    else:
        value = Apply(name, (operand,), place=place)
    _refuse_inverse(function.above)
    return raised(reader, value, function.above, scope)


def _refuse_inverse(power: Tree | None) -> None:
    """Refuses the power of f^{-1}(x)."""
    if isinstance(power, Negated):
        raise InputError("this may be an inverse function or a reciprocal", power.place)


def _base(head: Tree) -> Tree:
    """The head without its power and its subscript."""
    name = split_power(head)[0]
    return name.base if isinstance(name, Sub) else name


def _indicator(reader: Reader, head: Tree, bracket: Tree, scope: Scope) -> Term | None:
    """The term for 1[x > t] or 1_S(i), or None if the two are neither."""
    content = inside(bracket, "()", "[]", "\\{\\}")
    if content and is_indicator(head) and is_event(content):
        is_set_apart = bracket.place.text[bracket.place.offset - 1] in " ,;~"
        if isinstance(head, Numeral) and not head.bold and inside(bracket, "()") and is_set_apart:
            message = "this may be a condition or an indicator; put it after 'for', or write [...]"
            raise InputError(message, bracket.place)
        return events.event(reader, content, scope)
    if content and isinstance(head, Sub) and is_indicator(head.base):
        if name_of(content) in scope.letters and not is_event(head.script):
            return events.in_set(reader, reader.term(content, scope), head.script, scope)
    return None


def _at(reader: Reader, head: Tree, content: Tree, scope: Scope) -> Term | None:
    """The term for a name at the ``content`` of its bracket, or None if it is a factor.

    The name may be defined, declared convex, a sequence, or a distance or an entropy.
    """
    if isinstance(_base(head), Numeral):
        return None
    if (own := _own_function(reader, head, content, scope)) is not None:
        return own
    name, power = split_power(head)
    if labelled(name) in reader.draft.functions:
        found: Term = Call(labelled(name), reader.term(content, scope), place=head.place)
    elif labelled(content) in reader.survey.sets and labelled(name) in reader.survey.vectors:
        members = events.in_set(reader, Var(UNNAMED), content, scope)
        entry = Entry(labelled(name), Var(UNNAMED), place=head.place)
        found = Reduce("sum", entry, Range(condition=members), UNNAMED, place=head.place)
    elif _is_entry(reader, name, content, scope):
        if scope.is_whole:
            raise index_in_whole(labelled(name), content)
        found = Entry(labelled(name), reader.term(content, scope.for_number()), place=head.place)
    elif (named := quantities.quantity(reader, head, content, scope)) is not None:
        return named
    else:
        _demand_number(reader, name, content, scope)
        return None
    if isinstance(found, Call):
        _refuse_inverse(power)
    return raised(reader, found, power, scope)


def index_in_whole(name: str, index: Tree) -> InputError:
    """The error for an entry such as x_i in a norm or under E."""
    message = f"expected no index in a norm or E: is each entry of {name} a vector?"
    return InputError(message, index.place)


def _own_function(reader: Reader, head: Tree, content: Tree, scope: Scope) -> Term | None:
    """The use of what a hypothesis defines, or None. Scripts may be a part of its name."""
    name, power = split_power(head)
    operands = quantities.arguments(content)[0]
    options = [
        (quantities.spelled(head), operands, None),
        (quantities.spelled(name), operands, power),
    ]
    if isinstance(name, Sub):
        options.append((f"{name_of(name.base)}_", (name.script, *operands), power))
    for key, trees, exponent in options:
        if (vectors := reader.draft.definitions.vector_arguments(key, len(trees))) is not None:
            scopes = (scope.whole("bare") if is_vector else scope for is_vector in vectors)
            args = tuple(map(reader.term, trees, scopes))
            for arg, is_vector in zip(args, vectors, strict=True):
                if is_vector and isinstance(arg, Var):
                    if arg.name in quantities.DISTRIBUTION_LETTERS:
                        reader.draft.perhaps_distributions.add(arg.name)
            _refuse_inverse(exponent)
            use = Apply(vocabulary.OWN + key, args, place=head.place)
            return raised(reader, use, exponent, scope)
    return None


def _is_entry(reader: Reader, name: Tree, content: Tree, scope: Scope) -> bool:
    """Whether the name with this in its bracket is an entry, as p(i) and p(n - 1) are."""
    survey = reader.survey
    indices = scope.letters | survey.indices
    if not labelled(name) or name_of(name) in indices:
        return False
    if isinstance(name, Sub) and not scope.letters.isdisjoint(name.script.letters()):
        return False
    if name_of(content) in indices:
        return True
    if labelled(name) not in survey.applied or isinstance(content, Listing | Chain):
        return False
    is_position = set(content.letters()) <= indices | survey.ends | {"n"}
    return is_position and affine(reader.term(content, scope.for_number())) is not None


def _demand_number(reader: Reader, name: Tree, content: Tree, scope: Scope) -> None:
    """Refuse the product unless the statement shows the name to be a number."""
    survey, base = reader.survey, _base(name)
    letter = name_of(base)
    if isinstance(content, Listing) or (isinstance(content, Chain) and not is_event(content)):
        advice = "define it in a hypothesis"
        raise vocabulary.outside("unknown functions of several arguments", name.place, advice)
    is_simple = isinstance(content, Letter | Sub | Numeral)
    is_doubtful = is_simple or letter in _FUNCTION_LETTERS
    known = survey.numbers_in_claim if is_doubtful and scope.in_claim else survey.numbers
    if not is_doubtful:
        known = known | {"e", "pi", *reader.draft.plain_names}
        known |= {f"{x}_bar" for x in survey.vectors} | {f"{x}_" for x in survey.indexed}
        known |= vocabulary.RANDOM_VARIABLES if scope.inside == "E" else set()
    is_operator = isinstance(base, Letter) and base.font == "operator"
    is_scalar = reader.draft.roles.get(letter) == "scalar" and letter in reader.draft.stated_roles
    is_number = survey.key(name) in known | scope.letters | survey.ends | {"n"}
    if is_scalar or (is_number and not is_operator):
        return
    if letter in _ORDER_LETTERS:
        raise vocabulary.outside("O, Omega and Theta", name.place, "write \\lesssim")
    advice = f"for a product, write {letter} \\cdot (...); else define it, or assume it convex"
    if letter in ("V", "D") and any(map(str.isupper, content.letters())):
        advice = f"for a variance, write Var; {advice}"
    raise vocabulary.outside("unknown functions", name.place, advice)
