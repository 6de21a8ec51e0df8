"""What the usual column names stand for."""

import re
from enum import Enum
from functools import lru_cache


class Role(Enum):
    """Each value matches names in lower case, with an underscore between words."""

    LABELS_SEEN = (
        r"(n|num|no|number|count)_?(of_)?(types|labels|species|words|items|classes|taxa|otus|keys)"
        r"|(n_|num_)?distinct(_\w+)?|types|labels|n_?[rc]|f_?[ijkr]|v_?m|fof|fingerprint"
        r"|prevalence|(freq(uency)?|counts?)_(of_)?(freq(s|uency|uencies)?|counts?)"
    )
    WEIGHT = (
        r"p|q|probs?|probabilit(y|ies)|weights?|expected(_\w+)?|share|proportions?|prop|fraction"
        r"|percent(age)?|pct|rel(ative)?_\w+"
    )
    COUNT = (
        r"(\w+_)?(counts?|freq|frequency|abundance)|count_(1|star)|frequencies|cnt|tally"
        r"|((n|num|no|number)_(of_)?)?(reads|occurrences|individuals|draws|hits|times)|observed"
    )
    # These head counts only when no other column could.
    MAYBE_COUNT = r"n|f|num|number|total"
    SITE = (
        r"(site|plot|sample|station|location|locality|assemblage|community|quadrat|transect"
        r"|group|treatment|document|doc|corpus|library)s?(_?(id|name|no|code))?"
    )
    LABEL = (
        r"(label|word|token|term|type|lemma|n_?gram|species|sp|taxon|taxa|otu|asv|gene|barcode"
        r"|umi|k_?mer|sequence|clone|clonotype|allele|item|key|category|class|outcome|draw|value"
        r"|name|symbol|letter|face|roll|digit|bin|var1|scientific)s?(_?(id|name|code))?"
    )
    INDEX = r"|id|index|idx|row|row_?(id|names?|number)|rank|unnamed_0|index_level_0"
    DETAIL = (
        r"year|month|day|date|time|timestamp|lat|latitude|lon|long|longitude|elevation|altitude"
        r"|depth|notes?|comments?|remarks?"
    )
    UNKNOWN = r".*"


@lru_cache(maxsize=1024)
def role_of(name: str) -> Role:
    words = "_".join(re.findall(r"[^\W_]+", name.casefold().replace("%", " percent ")))
    if name and not words:
        return Role.UNKNOWN
    return next(role for role in Role if re.fullmatch(role.value, words))


def is_known(name: str) -> bool:
    return bool(name) and role_of(name) is not Role.UNKNOWN
