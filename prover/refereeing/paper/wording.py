"""The English words that tell how a sentence holds its formulas."""

from itertools import product
from typing import Literal

# "let" introduces symbols, and "assume" says more of them; "suppose" does so for a while. "for" and
# "if" are the same two for one clause. A "reason" is given for something, and a "fact" is stated.
Stance = Literal["let", "assume", "suppose", "for", "if", "where", "reason", "fact", "doubtful"]
LOCAL = ("for", "if")
SETTING = ("let", "assume", "suppose")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CUES: dict[Stance, str] = {
    "let": "let fix define defining denote denoting write set put consider choose pick take "
    "require",
    "assume": "assume wlog",
    "suppose": "suppose case taking setting choosing letting picking",
    "for": "for given",
    "if": "if when whenever provided assuming",
    "where": "where",
    "reason": "since because using use uses used recalling fact assumption as by from",
    "fact": "then so thus hence therefore have get obtain gives implies yields note observe recall "
    "know follows see moreover clearly holds particular",
}
CUES = {word: stance for stance, words in _CUES.items() for word in words.split()}
# A verb such as "assume" counts only in a command, or if we are its subject.
OWN_SUBJECTS = word_set(", ; : ( ) and we us then so but to")
ADVERBS = word_set(
    "now first next also further furthermore finally may can will shall henceforth throughout "
    "always simply just again thus therefore hence moreover here additionally wlog generality"
)
# These go on with what the words before them began.
QUALIFIERS = word_set("with such satisfying satisfy satisfies st")

# A clause with one of these denies its formulas, or only imagines them.
DENYING = word_set(
    "not no never cannot can't don't doesn't isn't aren't won't neither nor unless false fail "
    "fails failed wrong incorrect incorrectly erroneous violates violated contradict contradicts "
    "contradiction contradicting contrary impossible absurd would could might were had perhaps "
    "maybe wish hope tempting naive naively ideally conjecture conjectured whether "
    "imagine pretend ?"
)
# With one of these its formulas are aims, alternatives or examples.
WEIGHING = word_set(
    "either or versus vs distinguish iff equivalent equivalently want need needs suffices suffice "
    "enough goal aim remains must should like say says said call called except without"
)
UNASSERTING = DENYING | word_set(
    "either or versus vs iff equivalent event whp sometimes example instance drop remove relax "
    "dropping removing unlike regardless rather illustration illustrate experiment experiments "
    "simulation simulations figure plot plots often usually typically resp later"
)
# These bear only on the formulas after them.
UNASSERTING_ONWARD = WEIGHING | word_set(
    "probability chance eg even until attained achieved tight sharp exists exist"
)
# The formulas after these are yet to be shown, or are about another statement's letters.
SUSPENDING = word_set(
    "show prove claim verify check establish argue treat handle apply applied applying invoke "
    "invoking replace replacing replaced instead"
)
# After "the" or "of", these make the formulas that follow pick things out, and not hold.
PICKING = word_set(
    "set sets number fraction collection family class region regime range interval time times "
    "points indices first last smallest largest least greatest minimum maximum those subset"
)
# A formula before one of these holds only somewhere, or is only spoken of.
RESTRICTING = word_set(
    "on at in outside inside during before after until near infinitely eventually implies imply "
    "means was being can has will needs requires"
)
# Any other word after a fact or a setting may qualify it, as in "x > 1 up to constants".
FOLLOWING = word_set(
    ". , ; : ( ) and be is are holds hold denote then so we that such satisfy satisfying where "
    "which since because as by from using to too throughout always trivially without wlog "
    "arbitrary arbitrarily fixed large small here"
)
# After "is", only these leave a formula asserted.
AFFIRMING = word_set("true satisfied valid assumed a an the")
# A reason may go on with one of these too, as in "using x > 1 twice".
USED = word_set("in again twice together along it this the gives yields one")
# After one of these there must be a formula, or a word from the second set.
CONDITIONING = word_set("for if when whenever provided with")
UNCONDITIONAL = word_set("simplicity brevity convenience short now rest moment")
NAMING = word_set("stands denotes denote mean")
# Only these may stand between a formula and the i for all of which it is said.
EVERY = word_set(
    ", ( for all every each any and holds valid true is which only integer integers index indices "
    "element elements coordinate coordinates step steps round rounds time times"
)
HARMLESS = {
    ("without", "loss"),
    ("either", "case"),
    *product(["some"], ["algebra", "calculation", "calculations", "manipulation"]),
    *product(["probability"], ["distribution", "distributions", "vector", "vectors"]),
    *product(["not"], ["hard", "difficult"]),
    *product(["large", "small"], ["enough"]),
}

# Only words that begin so can give a display's conditions after it.
GIVING_REASONS = word_set(
    "where since because as using by for if when whenever provided with given assuming which this "
    "here the from due thanks recalling first valid uniformly"
)
# After a display, these begin what follows from it, or a remark on it.
CONSEQUENCES = word_set(
    "so thus hence therefore implies implying yields yielding gives giving whence ie get obtain "
    "consequently showing proving means then conclude leads only particular see"
)
JUSTIFYING = word_set("holds hold follows true valid uses")
ORDINALS = word_set("second third fourth fifth last")
STEPS = word_set("inequality inequalities equality equalities step steps line lines")
