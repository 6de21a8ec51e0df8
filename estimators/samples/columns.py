"""What a column stands for, by its name and its first rows, and ways to pick among columns."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum

from estimators.samples.numerals import MISSING, MOST_DIGITS, is_number, values_of
from estimators.samples.options import quoted

# With fewer rows, a run 1, 2, 3 or a lack of repeats is easily chance.
ENOUGH_ROWS = 5
# A trait of over this share of some names or lines is taken for theirs.
MOST = 0.6
# Names for counts that are too short to be sure of.
SHORT = r"n|f|num|number|total(_abundance)?"
# Names that any field of a record might have.
VAGUE = r"(type|name|value|key|class|category|item)s?"
_PLACE = (
    "site|plot|sample|station|location|locality|assemblage|community|quadrat|transect|group"
    "|treatment|document|doc|corpus|library"
)
# Such a column may as well describe a site or a species, so it holds sites only if no other does.
HABITAT = r"(habitat|biome|biotope|vegetation|land_?use)(_(type|name|id|code))?"
# What a survey measures at a site, or of a find.
_COVARIATE = (
    "year|month|day|date|time|timestamp|lat|latitude|lon|longitude|elevation|elev|altitude|depth"
    "|ph|temp|temperature|salinity|moisture|slope|aspect|area|height|richness|effort"
    "|start|end|position|score|gc|mean|median|sd|dbh|diameter|biomass"
)


class Role(Enum):
    """Each value matches names in lower case, with an underscore between words."""

    LABELS_SEEN = (
        r"(n|num|no|number|count)_?(of_)?(types|labels|species|words|items|classes|taxa|otus|keys)"
        r"|(n_|num_)?distinct(_\w+)?|types|labels|n_?[rc]|f_?[ijkr]|v_?m|fof|fingerprint"
        r"|prevalence|(freq(uency)?|counts?)_(of_)?(freq(s|uency|uencies)?|counts?)"
    )
    WEIGHT = (
        r"p|q|probs?|probabilit(y|ies)|weights?|expected(_\w+)?|share|proportions?|prop|fraction"
        r"|percent(age)?|pct|(rel|relative|percent)_\w+"
    )
    COUNT = (
        r"((read|word|term|token|individual|umi|clone|raw)_)?(counts?|freq|frequency|abundance)"
        r"|count_(1|star)|frequencies|freqcount|cnt|tally|tf|umis|observed"
        r"|((n|num|no|number)_?(of_)?)?(reads|occurrences|individuals|draws|hits|times)"
    )
    # Such as doc_freq or egg_count, which may count something else, or a site such as N.
    MAYBE_COUNT = rf"\w+_(counts?|freq|frequency|abundance)|{SHORT}"
    SITE = rf"({_PLACE})s?(_?(id|name|no|code))?"
    LABEL = (
        r"(label|word|token|term|type|lemma|n_?gram|species|sp|taxon|taxa|otu|asv|gene|barcode"
        r"|umi|k_?mer|sequence|clone|clonotype|allele|item|key|category|class|outcome|draw|value"
        r"|name|symbol|letter|face|roll|digit|bin|var1|scientific|feature|representative_sequence"
        r")s?(_?(id|name|code))?"
    )
    INDEX = r"(\w+_|tax|line|row)?(id|index|rank)|idx|row(_?(names?|number))?|unnamed_0|\w+_level_0"
    DETAIL = (
        rf"({_COVARIATE}|long)(_[a-z]{{1,2}})?|\w*length|len|(length|rank)_\w+"
        r"|notes?|comments?|remarks?"
    )


# Such a column holds neither labels nor counts, unless nothing else could.
ASIDE = (Role.INDEX, Role.DETAIL, Role.WEIGHT)
COUNTS = (Role.COUNT, Role.MAYBE_COUNT)
# What a record says of one person or thing, and units. Words such as these also name labels.
_MEASURE = (
    "age|price|cost|salary|income|wage|revenue|rating|grade|mark|point|mass|weight|width|size|span"
    "|distance|duration|speed|volume|rate|level|minute|second|hour|week|dollar|zip|postcode|phone"
)
MAY_BE_MEASURE = (
    rf"(\w+_)?({_COVARIATE}|{_MEASURE}|id|rank|length|len)s?(_\w+)?"
    r"|\w+_(code|no|mm|cm|km|mg|kg|ms|usd|eur)"
)
# Names that say "how many", short of making a column the counts: plurals, and other languages'.
MAY_BE_TALLY = (
    r"\w*[^\W_su]s|(n|no|num|number)_\w+|population|quantity|qty|people|anzahl|h(ä|ae)ufigkeit"
    r"|aantal|antal|nombre|effectif|fr[eé][cq]uen\w+|cantidad|quantidade|n[uú]mero|liczba"
    r"|количество|частота|数量|个数|件数|個体数|频数"
)
# The columns in which a survey splits one count by sex or by stage.
_BREAKDOWN = (
    r"((n|no|num|number)_(of_)?)?((adult|juvenile)_)?((fe)?male|(wo)?m[ae]n|boy|girl|(sub_?)?adult"
    r"|juv(enile)?|immature|young|larvae?|pupae?|nymph|chick|seedling|sapling|a?live|dead|unsexed)s?"
    r"|[mfj]"
)
# Such a column beside those of a wide table may or may not hold counts.
MAY_BE_COVARIATE = rf"{MAY_BE_MEASURE}|[xy]|{_PLACE}|chr(om\w*)?|rep(licate)?|block|batch|visit"
# How the names of sites and of labels look: "Plot 3" and "SRR123"; "OTU_3" and "Abies alba".
_LOOKS = {
    Role.SITE: rf"(\w*[\W_])?({_PLACE}|trap)(\d+|[\W_].*)?|([SED]RR|GSM)\d+.*|.*\.bam",
    Role.LABEL: r"(z?otu|asv|sp|species|taxon|gene)[\W_]?\d+|ENS[A-Z]*\d{6}.*|(d|k|D_0)__.*"
    r"|[ACGT]{20,}|[\da-f]{32}|(?-i:[A-Z][a-z]{2,}[ ._][a-z]{2,}(us|a|um|is?|ae|[ea]ns|des|or|ex))",
}


def _words(name: str) -> str:
    """A column's name as the patterns here expect it: "No. of Reads" is no_of_reads."""
    spaced = re.sub(r"(?<=[A-Za-z][a-z])(?=[A-Z])", " ", name).replace("%", " percent ")
    return "_".join(re.findall(r"[^\W_]+", spaced.casefold()))


def role_of(name: str) -> Role | None:
    """What a column with this name is for, or None if the name isn't known."""
    words = _words(name)
    return next((role for role in Role if re.fullmatch(role.value, words)), None)


def look_like(names: Sequence[str]) -> Role | None:
    """SITE if most are like "Plot 3", LABEL if most are like "OTU_3" or "Abies alba"."""
    hits = {role: sum(bool(re.fullmatch(p, x, re.I)) for x in names) for role, p in _LOOKS.items()}
    return next((role for role in hits if hits[role] > MOST * len(names)), None)


class Column:
    """A column's name, its first cells, and what these suggest.

    The cells are ``numeric`` if most are numbers, ``whole`` if those are whole, and else ``text``,
    unless all are empty. ``name`` is None if the table has no header.
    """

    def __init__(self, index: int, name: str | None, cells: Sequence[str]) -> None:
        self.index, self.name, self.cells = index, name, cells
        # What a user types to name the column.
        self.key = name or index + 1
        values = {cell for cell in set(cells) if not MISSING.fullmatch(cell)}
        numbers = set(filter(is_number, values))
        # Mostly numbers will do: a stray word among counts is an error to report, not a label.
        words = sum(map((values - numbers).__contains__, cells))
        self.numeric = bool(numbers) and sum(map(numbers.__contains__, cells)) >= words
        self.text = bool(values) and not self.numeric
        others = (values_of(text).values() for text in numbers if not text.isdecimal())
        self.whole = self.numeric and all(any(x == int(x) for x in xs) for xs in others)
        self.repeats = len(set(cells)) < len(cells)
        is_plain = all(cell.isdecimal() and len(cell) <= MOST_DIGITS for cell in set(cells))
        self.integers = list(map(int, cells)) if is_plain else []
        self.ascends = len(self.integers) > 1 and self.integers == sorted(set(self.integers))
        # 0, 1, 2, ... or 1, 2, 3, ..., like a rank. In a few rows, counts may do that by chance.
        fewest = ENOUGH_ROWS if index else 3
        self.numbers_rows = self.ascends and self.integers[-1] <= len(cells) >= fewest
        is_index = name == "" and (index == 0 or self.numbers_rows)
        self.role = Role.INDEX if is_index else role_of(name or "")
        # Numbers under a plural, such as "documents" or "plots", say in how many a label was seen.
        is_tally = self.role is Role.SITE and not self.text and (self.is_named(".*s") or not values)
        if is_tally or (self.role in COUNTS and self.text and not self.is_named("counts?")):
            self.role = None

    def is_named(self, pattern: str) -> bool:
        """Whether the pattern matches its name, in lower case with underscores between words."""
        return bool(self.name and re.fullmatch(pattern, _words(self.name)))

    def splits(self, other: "Column") -> bool:
        """Whether some cell of the other column stands beside several of this one's."""
        return len(set(zip(self.cells, other.cells, strict=True))) > len(set(other.cells))

    def climbs_past(self, other: "Column") -> bool:
        """Whether it climbs from about 1 as the other falls away, as in a fingerprint."""
        starts = (1,) if self.role is Role.INDEX else (0, 1, 2)
        falls = other.integers and max(other.integers[:2]) >= 2 * other.integers[-1]
        return bool(falls and self.ascends and self.integers[0] in starts)

    def may_group(self, label: "Column") -> bool:
        """Whether it may hold sites: not if it is an id, or a trait that only sorts the labels."""
        is_trait = self.is_named("group") and not self.splits(label)
        is_telling = len(self.cells) > ENOUGH_ROWS and len(set(self.cells)) > 1
        return not (is_telling and (is_trait or not self.repeats))

    def __str__(self) -> str:
        return f"column {quoted(self.name) if self.name else self.index + 1}"


def columns_of(names: list[str], rows: Iterable[list[str]], width: int) -> list[Column]:
    """The columns of these rows, each row cut or padded to the width."""
    padding = [""] * width
    cells, padded = zip(*((row + padding)[:width] for row in rows), strict=True), names + padding
    return [Column(i, padded[i] if names else None, column) for i, column in enumerate(cells)]


def having(columns: Sequence[Column], *roles: Role) -> list[Column]:
    """The columns that have one of the roles."""
    return [column for column in columns if column.role in roles]


def lacking(columns: Sequence[Column], *roles: Role) -> list[Column]:
    """The columns that have none of the roles."""
    return [column for column in columns if column.role not in roles]


def only(*groups: Sequence[Column]) -> Column | None:
    """The column of the first group that has just one."""
    return next((group[0] for group in groups if len(group) == 1), None)


def is_breakdown(columns: Sequence[Column]) -> bool:
    """Whether the columns split one count into classes, such as male and female, and not sites."""
    classes = sum(column.is_named(_BREAKDOWN) for column in columns)
    return classes > 1 and 2 * classes >= len(columns)


def are_a_series(columns: Sequence[Column]) -> bool:
    """Whether one word is in all their names, as in "Day 1" and "Day 2"."""
    words = [{word.rstrip("s") for word in _words(c.name or "").split("_")} for c in columns]
    return bool(set.intersection(*words))


def listed(columns: Sequence[Column]) -> str:
    """Their names or positions, for a message."""
    return quoted(*(str(column.key) for column in columns), most=12)
