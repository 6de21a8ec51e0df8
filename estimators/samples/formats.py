"""The files that well-known tools write, a row each. docs/samples.md says how each is read."""

import re
from typing import NamedTuple

from estimators.samples.options import FINGERPRINT, IN_COLUMNS, IN_ROWS, Options, spell
from prover import InputError

# What BIOM's and Matrix Market's entries are called, once they are rows of a grid.
MATRIX_COLUMNS = ["row", "column", "entry"]


class Format(NamedTuple):
    """Options that a header implies. Spaces part patterns for names, the preferred one first."""

    name: str
    # Each must match a name in the header.
    header: str
    label: str = ""
    counts: str = ""
    site: str = ""
    layout: str | None = None
    # The rows to take, unless the user filters on the same column.
    where: str = ""
    # A column in which each value counts the same draws again, so that one must be chosen.
    views: str = ""
    # For a file with no header, a pattern for a row. Then ``header`` names the columns.
    row: str = ""


_KRAKEN = r"\d+\.\S+(\t\d\S*){%d}\t[A-Z-]\d*\t\d\S*\t[^\t\n]+"
# fmt: off
FORMATS = (
    Format("a matrix", "row column entry", "row", "entry", "column"),
    Format("mothur's table", r"label Group num\w+s", "", r"(?!(label|Group|num\w+s)$).*",
           "Group", IN_ROWS, views="label"),
    Format("QIIME 2's bar plot", "index (d|k|D_0)__.*", "", ".*__.*|Unassigned.*", "index",
           IN_ROWS),
    Format("featureCounts' table", "Geneid Chr Start End Strand Length", "Geneid",
           "(?!(Geneid|Chr|Start|End|Strand|Length)$).*", "", IN_COLUMNS),
    Format("STAR's counts", "gene unstranded forward reverse", "gene", "unstranded|forward|reverse",
           row=r"N_unmapped(\t\d+){3}"),
    Format("Bracken's table", "taxonomy_lvl new_est_reads", "name", "new_est_reads"),
    Format("Bracken's table", "taxonomy_lvl .*_num .*_frac", "name", ".*_num", "", IN_COLUMNS),
    Format("Kraken's report", "percent reads direct rank taxid name", "name", "reads",
           where="rank=S", row=_KRAKEN % 2),
    Format("Kraken's report", "percent reads direct minimizers distinct rank taxid name", "name",
           "reads", where="rank=S", row=_KRAKEN % 4),
    Format("KrakenUniq's report", "taxReads rank taxName", "taxName", "reads",
           where="rank=species"),
    Format("AIRR rearrangements", "sequence_id v_call junction(_aa)?",
           "clone_id|junction junction_aa", "duplicate_count", "repertoire_id"),
    Format("MiXCR's clones", "(clone|read).?Count (clone|read).?Fraction",
           r"targetSequences|clonal.?Sequence(\(s\))? nSeqCDR3 cloneId",
           "(clone|read|uniqueUMI|uniqueMolecule).?Count"),
    Format("immunoSEQ's export", "rearrangement amino_acid templates|(seq_)?reads", "rearrangement",
           "templates (seq_)?reads", "sample_name"),
    Format("immunoSEQ's export", "nucleotide aminoAcid count(_.*)?", "nucleotide", "count(_.*)?"),
    Format("zipfR's frequency list", "k f type", "type", "f"),
    Format("zipfR's spectrum", "m Vm", "Vm", "m", "", FINGERPRINT),
    Format("Picard's histogram", "set_size|BIN all_sets", "all_sets", "set_size|BIN",
           layout=FINGERPRINT),
)
# fmt: on
# Rows among the labels that count something else: those of HTSeq (twice), STAR and iNEXT.
# A file has a group if it has the group's first name.
SUMMARY_ROWS = (
    "__no_feature __ambiguous __too_low_aQual __not_aligned __alignment_not_unique",
    "alignment_not_unique no_feature ambiguous too_low_aQual not_aligned",
    "N_noFeature N_unmapped N_multimapping N_ambiguous",
    "nT",
)
# How a text that holds no counts begins, with tabs between its cells, and what to say of it.
_NOT_COUNTS = {
    r"\A(```|(.*\n){0,2}[-+:\t ]*---[-+:\t |]*$)": "it has borders, as Markdown, psql and MySQL "
    f"draw them: delete them or export CSV, or give {spell(separator='none')} for a list",
    r"\A<(\?xml|!doctype html|html\b)": "it is XML or HTML, not a table: export or download CSV",
    r"\A(>.*\n([A-Z]{20,}|[ACGTN]+|[A-Z*]+\n>.+)|@.*\n\w+\n\+.*)$": "it is FASTA or FASTQ: list "
    "its sequences, or write counts of k-mers in columns, as `jellyfish dump -c` does",
    r"\A\\begin\{tab| & [^&\n]*\\\\$": "it is a table in LaTeX: save it as CSV",
    r"\A## ?htsjdk": "Picard wrote no histogram with all_sets here: run a recent MarkDuplicates",
    r"^([dk]__\w+)\t(?s:.*)^\1\|[a-z]__": "each rank counts the reads again: keep one with grep",
}


def format_of(rows: dict[int, list[str]], options: Options) -> tuple[Format | None, int | None]:
    """The format of these first rows, by line, and its header's line. Stored names are line 0."""
    text = "\n".join("\t".join(cells).rstrip() for cells in rows.values())
    for known in FORMATS:
        if known.row:
            if re.match(known.row + "$", text, re.M):
                return known, None
        elif options.header is not False:
            for line, cells in rows.items():
                if all(any(matches(p, cell) for cell in cells) for p in known.header.split()):
                    return known, line
    for pattern, complaint in _NOT_COUNTS.items():
        if 0 not in rows and re.search(pattern, text, re.I | re.M):
            raise InputError(complaint)
    return None, None


def matches(pattern: str, name: str) -> bool:
    """Whether a format's pattern matches a column's name, in any case and with _ for a space."""
    return bool(re.fullmatch(pattern, name.replace(" ", "_"), re.I))
