"""What settles a layout: the user's words first, then evidence."""

import numpy as np
import pytest

from estimators import Sample, read_weights
from estimators.samples import counting
from prover import InputError

LOG = "time,group,event,retries,bytes\n1,a,view,0,512\n2,b,view,2,90\n3,a,buy,1,77\n4,a,buy,0,1\n"
SURVEY = "year,site,species,count\n2019,A,oak,5\n2020,A,oak,2\n2020, B ,elm,1\n2021,B,,4\n"


def sites(path, **options):
    return {site: dict(s.counts) for site, s in Sample.read_sites(path, **options).items()}


def lines(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"": {"view": 2, "buy": 2}}),
        ({"count_column": "retries"}, {"": {"view": 2, "buy": 1}}),
        ({"count_column": 5}, {"": {"view": 602, "buy": 78}}),
        ({"site_column": "group"}, {"a": {"view": 1, "buy": 2}, "b": {"view": 1}}),
    ],
)
def test_named_columns_settle_it(write, options, expected):
    assert sites(write(LOG), label_column="event", **options) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("word,rank,length,Anzahl\nthe,1,3,9\nof,2,2,4\n", {"": {"the": 9, "of": 4}}),
        ("genus,n_species,count\nAcer,3,9\nIlex,1,4\n", {"": {"Acer": 9, "Ilex": 4}}),
        ("species,E,F,G\noak,1,2,3\n", {"E": {"oak": 1}, "F": {"oak": 2}, "G": {"oak": 3}}),
        ("species,plots\noak,9\nelm,4\n", {"": {"oak": 9, "elm": 4}}),
        ("word,count,documents\nthe,9,3\nof,4,2\n", {"": {"the": 9, "of": 4}}),
        ("gene,tax_id,gene_length,A,B\ng,9606,801,2,3\n", {"A": {"g": 2}, "B": {"g": 3}}),
        ("plot,elevation_m,pH,oak,elm\nA,350,6.5,2,3\n", {"A": {"oak": 2, "elm": 3}}),
        ("species,Day 1,Day 2\noak,2,3\n", {"Day 1": {"oak": 2}, "Day 2": {"oak": 3}}),
    ],
)
def test_ranks_lengths_ids_and_covariates_stay_aside(write, text, expected):
    assert sites(write(text)) == expected


@pytest.mark.parametrize(
    ("text", "options", "n", "places"),
    [
        ("plot,cover,habitat,oak,elm\nA,80,wet,2,3\n", {"count_column": "4:5"}, 5, 1),
        ("plot,oak,elm,fir,days since fire\nA,2,3,1,140\n", {"count_column": "oak:fir"}, 6, 1),
        (
            lines("word,r,A,B", "abcde", range(1, 6), [2] * 5, [3] * 5),
            {"ignore_column": "r"},
            25,
            2,
        ),
        (lines("word,length", "abcdef", [1] * 6), {"layout": "draws"}, 6, 1),
        (lines("species,group,n", "abcdef", "xyxyxy", [2] * 6), {"ignore_column": "group"}, 12, 1),
        (lines("sample,species", range(11, 17), "ababab"), {"ignore_column": "sample"}, 6, 1),
        ("user,event,value\nal,buy,3\nbo,buy,3\n", {"label_column": "event"}, 2, 1),
        ("sample,A,B\nOTU_1,2,3\nOTU_2,1,0\n", {"layout": "sites-in-columns"}, 6, 2),
        ("species,t1,t2\na,1,1\nb,0,1\n", {"pool": True}, 3, 1),
        ("5\n1\n1\n2\n1\n40\n", {"layout": "counts"}, 50, 1),
        ("1\n" * 2500 + "2\n9\n", {"layout": "counts"}, 2511, 1),
        ("2 900\n3 120\n4 30\n", {"layout": "fingerprint"}, 2280, 1),
        ("a b c GET /x d e f 200 512\na b GET /y d e f g h 404 9\n", {"separator": "none"}, 2, 1),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_two_readings_need_an_option(write, text, options, n, places):
    path, (name,) = write(text, "data.txt"), options
    with pytest.raises(InputError, match=rf"\({name}="):
        Sample.read_sites(path)
    found = Sample.read_sites(path, **options)
    assert (sum(sample.n for sample in found.values()), len(found)) == (n, places)


def test_naming_the_labels_of_a_long_table_changes_nothing(write):
    path = write("plot,Baum,Anzahl\n1,oak,7\n1,elm,2\n2,oak,3\n")
    assert sites(path, label_column="Baum") == {"1": {"oak": 7, "elm": 2}, "2": {"oak": 3}}
    path = write("species,sample\noak,2019\nelm,2020\n")
    assert sites(path, label_column="species") == {"2019": {"oak": 1}, "2020": {"elm": 1}}


def test_a_name_like_counts_may_describe_one_draw(write):
    path = write("event,retry_count\nview,0\nview,2\n")
    with pytest.raises(InputError, match="'retry_count' may hold counts"):
        Sample.read(path, label_column="event")


@pytest.mark.parametrize("low", [0, 1])
def test_numbers_that_spread_evenly_are_draws(write, low):
    rolls = np.random.default_rng(0).integers(low, low + 6, 200)
    assert Sample.read(write("\n".join(map(str, rolls)), "rolls.txt")).n == 200


@pytest.mark.parametrize("untidy", ["", "   \n"])
@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"year": 2020}, {"A": {"oak": 2}, "B": {"elm": 1}}),
        (["year=2019", "Year = 2020"], {"A": {"oak": 7}, "B": {"elm": 1}}),
        (["site=B", "species!="], {"": {"elm": 1}}),
        (["1!=2019", "1!=2021"], {"A": {"oak": 2}, "B": {"elm": 1}}),
    ],
)
def test_where(write, where, expected, untidy):
    assert sites(write(SURVEY + untidy), where=where) == expected


@pytest.mark.parametrize(
    ("where", "message"),
    [("year=1999", "has '2019', '2020'"), ("count>=2", "COLUMN=VALUE"), ("x=1", "no column 'x'")],
)
def test_a_bad_filter(write, where, message):
    with pytest.raises(InputError, match=message):
        Sample.read(write(SURVEY), where=where)


@pytest.mark.parametrize("labels", [3, 200])
@pytest.mark.parametrize("late", [[], ["late"]])
@pytest.mark.parametrize("few_threads", [0, 4])
def test_discoveries_beyond_the_first_draws(write, monkeypatch, labels, late, few_threads):
    monkeypatch.setattr(counting, "_FEW_THREADS", few_threads)
    monkeypatch.setattr(counting, "_FIRST_DRAWS", 100)
    words = ["", " ", *(f"w{i}" for i in range(labels))]
    cells = [*np.random.default_rng(0).choice(words, 500), *late]
    draws = [cell for cell in cells if cell.strip()]
    sample = Sample.read(write(lines("id,word", range(len(cells)), cells)))
    assert sample == Sample.from_draws(draws)
    pairs = sorted([draws.index(word) + 1, draws.count(word)] for word in set(draws))
    assert sample.discoveries.T.tolist() == pairs


def test_a_quoted_empty_cell_is_a_value_and_an_empty_line_is_not(write):
    path = write('category\n""\na\n\na\n')
    assert Sample.read(path, keep_empty=True).counts == {"": 1, "a": 2}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("layout", ["sites-in-rows", "sites-in-columns"])
def test_duckdb_and_python_count_a_wide_table_alike(write, monkeypatch, seed, layout):
    matrix = np.random.default_rng(seed).integers(4, size=(7, 5))
    path = write(lines(",a,b,c,d,e", "tuvwxyz", *matrix.T).replace(",0,", ",,"))
    tops, sides = ("abcde", "tuvwxyz") if layout == "sites-in-rows" else ("tuvwxyz", "abcde")
    rows = matrix if layout == "sites-in-rows" else matrix.T
    expected = {
        side: {top: n for top, n in zip(tops, row, strict=True) if n}
        for side, row in zip(sides, rows, strict=True)
    }
    assert sites(path, layout=layout) == expected
    monkeypatch.setattr(counting, "_MOST_COLUMNS", 0)
    assert sites(path, layout=layout) == expected


@pytest.mark.parametrize(
    "text",
    [
        "species\noak 4\nelm 2\n",
        "species,n,tf\noak,4,0.67\nelm,2,0.33\n",
        "species,freq,count,length,frame\noak,0.67,4,9,1\nelm,0.33,2,9,0\n",
        "gbifID,species,individualCount\n901,oak,4\n907,elm,2\n",
        "taxonKey,species,numberOfOccurrences\n117,oak,4\n127,elm,2\n",
        *(f"species,count\noak,4\nelm,2\n{x},6\n" for x in ("NULL", "Overall", "Gesamtergebnis")),
    ],
)
def test_other_ways_to_write_one_tally(write, text):
    assert sites(write(text)) == {"": {"oak": 4, "elm": 2}}


@pytest.mark.parametrize(
    "text", ['"site" "species"\n"1" "A" "oak"\n"2" "B" "oak"\n', "site species\nA oak\nB oak\n"]
)
def test_spaces_may_split_a_table_of_text(write, text):
    assert sites(write(text)) == {"A": {"oak": 1}, "B": {"oak": 1}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word,n,doc_freq\nthe,40,3\nof,12,3\n", "'n', 'doc_freq' may hold counts"),
        ("species,egg_count\ntit,3\nowl,1\ntit,5\n", "each row may be one draw"),
        ("site,treatment,species,count\nA,x,oak,4\nB,y,oak,2\n", "holds the sites"),
        ("id,genus,species\n1,Quercus,alba\n2,Abies,alba\n", "under several"),
        ("oak:40\nelm:12\nfir:1\n", "may hold a count"),
    ],
)
def test_a_second_reading_is_asked_about(write, text, cause):
    with pytest.raises(InputError, match=cause):
        sites(write(text))


HABITATS = {"wet": {"oak": 5, "elm": 2}, "dry": {"oak": 1}}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("habitat,species,count\nwet,oak,5\nwet,elm,2\ndry,oak,1\n", HABITATS),
        ("Habitat type,oak,elm\nwet,5,2\ndry,1,0\n", HABITATS),
        ("habitat,species\nwet,oak\ndry,oak\n", {"wet": {"oak": 1}, "dry": {"oak": 1}}),
        ("species,habitat,count\noak,wet,5\nelm,dry,2\n", {"": {"oak": 5, "elm": 2}}),
        ("habitat,site,species,n\nwet,A,oak,5\ndry,B,oak,1\n", {"A": {"oak": 5}, "B": {"oak": 1}}),
        ("habitat,count\nwet,5\ndry,2\n", {"": {"wet": 5, "dry": 2}}),
    ],
)
def test_habitats_are_sites_if_nothing_else_is(write, text, expected):
    assert sites(write(text)) == expected


def test_a_measurement_is_no_count(write):
    assert sites(write("species,dbh\noak,34\nelm,22\n")) == {"": {"oak": 1, "elm": 1}}


@pytest.mark.parametrize("where", ["ok!=True", "year!=2020", "word!=A"])
def test_a_filter_that_misses_by_its_spelling(write, where):
    path = write("word,ok,year\na,true,2020.0\nb,false,2021.0\n")
    with pytest.raises(InputError, match="but no"):
        Sample.read(path, label_column="word", where=where)


def test_a_filter_tells_spellings_apart_if_both_occur(write):
    path = write("word\n" + "a\n" * 2500 + "A\n")
    assert Sample.read(path, where="word!=A").counts == {"a": 2500}


@pytest.mark.parametrize(
    "text",
    [
        "  Var1 Freq\n1  elm    2\n2  oak    4\n",
        "  species  count\n0     oak      4\n1     elm      2\n",
    ],
)
def test_a_printed_data_frame(write, text):
    assert sites(write(text, "frame.txt")) == {"": {"oak": 4, "elm": 2}}


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("x\nelm fir oak \n  7   3  12 \n", "write.csv"),
        ("\r\n 1  2 \r\n12  7 \r\n", "write.csv"),
        ("elm fir \n  7   3 \noak yew \n 12   1 \n", "write.csv"),
        ("[1] 12  7  3\n", "write.csv"),
        (">12\nACGTA\n>7\nCCGTA\n", "dump -c"),
        (">p1\nMKVLL\n>p2\nMKVLE\n", "FASTA"),
        ("oak & 12 \\\\\nelm & 7 \\\\\n", "LaTeX"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n", "git lfs pull"),
    ],
)
def test_text_that_is_no_list_of_draws(write, text, advice):
    with pytest.raises(InputError, match=advice):
        Sample.read(path := write(text, "output.txt"))
    lines = sum(bool(line) for line in text.splitlines())
    assert Sample.read(path, separator="none", header=False, layout="draws").n == lines


def test_spaces_at_the_ends_of_lines_are_no_sign_of_r(write):
    assert Sample.read(write("face count \n1 12 \n2 7 \n", "a.txt")).counts == {"1": 12, "2": 7}


PEOPLE = ["Al", "Bo", "Cy", "Di", "Ed", "Flo"]
AGES = [34, 27, 45, 31, 52, 29]


@pytest.mark.parametrize("options", [{}, {"pool": True}, {"label_column": 1}])
@pytest.mark.parametrize(
    ("header", "numbers"),
    [
        ("name,age", AGES),
        ("name,age", [1, 1, 2, 3, 40, 2]),
        ("Vorname,Alter", AGES),
        ("employee,bonus", [900, 1200, 950, 14000, 1000, 1100]),
        ("species,Wing span (mm)", AGES),
        ("player,points", AGES),
    ],
)
def test_a_field_of_a_record_is_not_taken_for_counts(write, header, numbers, options):
    path, field = write(lines(header, PEOPLE, numbers)), header.split(",")[1]
    with pytest.raises(InputError, match=r"may hold counts.*--count-column.*--layout draws"):
        Sample.read(path, **options)
    assert Sample.read(path, count_column=field).n == sum(numbers)
    assert Sample.read(path, layout="draws").n == len(PEOPLE)


def test_several_fields_of_a_record_are_no_sites(write):
    with pytest.raises(InputError, match="'age', 'salary' may or may not be"):
        sites(write(lines("name,age,salary", PEOPLE, AGES, AGES[::-1])))


@pytest.mark.parametrize(
    ("header", "numbers"),
    [
        ("candidate,votes", AGES),
        ("city,population", AGES),
        ("Baum,Häufigkeit", AGES),
        ("species,North", AGES),
        ("laji,määrä", [40, 12, 7, 1, 1, 2]),
    ],
)
def test_counts_under_an_unknown_name(write, header, numbers):
    assert Sample.read(write(lines(header, PEOPLE, numbers))).n == sum(numbers)


@pytest.mark.parametrize(
    "header", ["male,female,total", "M,F,N", "Adults,Juveniles,Total count", "alive,dead,all"]
)
def test_the_total_of_sexes_or_stages_is_the_count(write, header):
    rows = ["oak,3,4,7", "elm,1,0,2"]
    assert sites(write(lines(f"species,{header}", rows))) == {"": {"oak": 7, "elm": 2}}
    long = write(lines(f"site,species,{header}", "AB", rows))
    assert sites(long) == {"A": {"oak": 7}, "B": {"elm": 2}}


def test_sexes_with_no_total_are_added_or_kept_apart_on_request(write):
    with pytest.raises(InputError, match=r"parts of one count.*--pool"):
        sites(path := write("species,male,female\noak,3,4\nelm,1,0\n"))
    assert sites(path, pool=True) == {"": {"oak": 7, "elm": 1}}
    assert sites(path, layout="sites-in-columns")["female"] == {"oak": 4}


@pytest.mark.parametrize("empty", ["      3 ", "      3", "      3  "])
def test_the_empty_label_of_uniq_is_asked_about(write, empty):
    path = write(f"{empty}\n      5 oak\n      1 elm\n", "counts.txt")
    with pytest.raises(InputError, match=r"line 1: 3 lines had an empty label.*--keep-empty"):
        Sample.read(path)
    assert Sample.read(path, where="label!=").counts == {"oak": 5, "elm": 1}
    assert Sample.read(path, keep_empty=True).counts == {"": 3, "oak": 5, "elm": 1}


@pytest.mark.parametrize("weights", [["0.1", "2.5e-3", "1.200"], ["0,1", "2,5E-3", "1,200"]])
def test_plain_weights_are_their_nearest_floats(write, weights):
    path = write("".join(f"{x};{w}\n" for x, w in zip("abc", weights, strict=True)))
    assert read_weights(path) == {"a": 0.1, "b": 0.0025, "c": 1.2}


def test_among_the_letters_that_uniq_counted_a_space_is_one(write):
    path = write("      3  \n      5 a\n      1 b\n", "counts.txt")
    assert Sample.read(path).counts == {" ": 3, "a": 5, "b": 1}
