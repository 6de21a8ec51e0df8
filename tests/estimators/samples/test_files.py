"""Samples and weights read from files, as people save them."""

import gc
import gzip
import io
import pickle
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import click
import numpy as np
import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner

from estimators import Sample, read_weights
from estimators.cli.files import file_options, read_sample, read_samples
from estimators.samples import database as databases
from estimators.samples.database import literal, open_database
from prover import InputError

DATA = Path(__file__).parents[3] / "examples" / "data"
TREES = {"oak": 1200, "red ash": 3, "elm": 1}
SITES = {"A": {"oak": 5, "elm": 1}, "B": {"oak": 2, "fir": 4}}


@pytest.mark.parametrize(
    "text",
    [
        "label,count\noak,1200\nred ash,3\nelm,1\n",
        "\ufeffSpecies ;ABUNDANCE\r\noak;1 200\r\n\r\nred ash; 3\relm;1,0\n;\n",
        'Baum\tAnzahl\n"oak"\t1.200E+03\nred ash\t3\nelm\t1\nfir\t0\n',
        "oak,1200\nred ash,3\nelm,1",
        "1200|oak\n3|red ash\n1|elm\n",
        "oak 1200\nred ash 3\nelm 1\n",
        "1200 oak\n3 red ash\n1 elm\n",
        "   1200 oak\n      3 red ash\n      1 elm\n      1 \n",
        'count,word\n"1,200",oak\n3,red ash\n1,elm\n',
        'word, count\n"oak", "1200"\n"red ash", "3"\n"elm", "1"\n',
        ",label,count\n0,oak,1200\n1,red ash,3\n2,elm,1\n",
        ",0\noak,1200\nred ash,3\nelm,1\n",
        '"","Var1","Freq"\n"1","oak",1200\n"2","red ash",3\n"3","elm",1\n',
        '"tree" "Freq"\n"1" "oak" 1200\n"2" "red ash" 3\n"3" "elm" 1\n',
        "rank,word,n,percent\n1,oak,1200,99.7\n2,red ash,3,0.2\n3,elm,1,0.1\n",
        "Trees, 2020\n\nspecies,count\noak,1200\nred ash,3\nelm,1\nTotal,1204\n",
        "Exported,today\nRows,3\n\nspecies,count,\noak,1200,\nred ash,3,\nelm,1,\n,1204,\n",
        "sep=;\nspecies;count\noak;1200\nred ash;3\nelm;1\n",
        "species,count\noak,1000\nelm,1\n\nspecies,count\noak,200\nred ash,3\n",
    ],
)
def test_a_table_of_counts(write, text):
    assert Sample.read(write(text)).counts == TREES


@pytest.mark.parametrize(
    "draws",
    [
        ["007", "7", "NA", "null", "007", "1.0", "na"],
        ["3", "1", "3", "12"],
        ["the", ",", '"', "1,000", "don't", '"so', "New York", "#tag", "a;b", 'so"', "the"],
        ["x", "y", "x"],
        ["only"],
        ["w"] * 2500 + ["a,b", '"', "c\x01d", "e\tf"],
    ],
)
def test_a_list_keeps_every_line_as_it_is(write, draws):
    sample = Sample.read(write("\n".join(draws) + "\n\n", "draws.txt"))
    assert sample.counts == Counter(draws)
    assert "no header" in sample.reading


@pytest.mark.parametrize(
    "text",
    [
        "species\noak\nelm\noak\n",
        '"x"\n"oak"\n"elm"\n"oak"\n',
        ",tree\n0,oak\n1,elm\n2,oak\n",
        '"","x"\n"1","oak"\n"2","elm"\n"3","oak"\n',
        "id,species,date\n7,oak,May\n8,elm,May\n9,oak,June\n10,,June\n",
        "Trees that we saw\n\nspecies\noak \nelm\noak\n",
    ],
)
def test_a_column_of_draws(write, text):
    assert Sample.read(write(text)).counts == {"oak": 2, "elm": 1}


@pytest.mark.parametrize(
    "text",
    [
        "site,species,count\nA,oak,5\nA,elm,1\nB,oak,2\nB,fir,4\n",
        "n,taxon,plot\n5,oak,A\n1,elm,A\n2,oak,B\n4,fir,B\n12,,Total\n",
        "site,species\n" + "A,oak\n" * 5 + "A,elm\n" + "B,oak\n" * 2 + "B,fir\n" * 4,
        "plot,oak,elm,fir\nA,5,1,0\nB,2,,4\nC,0,0,0\n",
        ",site,year,oak,elm,fir\n0,A,2020,5,1,0\n1,B,2020,2,0,4\n",
        "site,oak,elm,fir,Total\nA,5,1,0,6\nB,2,0,4,6\nTotal,7,1,4,12\n",
        "Details,Values,\nspecies,A,B\noak,5,2\nelm,1,0\nfir,0,4\n",
        "species,A,B,All\noak,5,2,7\nelm,1,0,1\nfir,0,4,4\nAll,6,6,12\n",
        "# From a biom file\n#OTU ID\tA\tB\ttaxonomy\noak\t5.0\t2.0\tk;p\nelm\t1.0\t0.0\tk;q\n"
        "fir\t0.0\t4.0\tk;r\n",
    ],
)
def test_sites(write, text):
    path = write(text)
    assert {site: s.counts for site, s in Sample.read_sites(path).items()} == SITES
    assert Sample.read(path, site="b").counts == SITES["B"]
    assert Sample.read(path, pool=True).counts == {"oak": 7, "elm": 1, "fir": 4}
    with pytest.raises(InputError, match=r"--site.*--pool"):
        Sample.read(path)


@pytest.mark.parametrize(
    "text",
    [
        "count,n_types\n1,30\n2,7\n5,1\n",
        "Number of species;Frequency\n30;1\n7;2\n0;3\n1;5\n",
        "r\tNr\n1\t30\n2\t7\n5\t1\nTotal\t38\n",
        ",count,n_labels\n0,1,30\n1,2,7\n2,5,1\n",
    ],
)
def test_a_fingerprint(write, text):
    sample = Sample.read(write(text))
    assert sample.fingerprint == {1: 30, 2: 7, 5: 1} and not sample.labelled


def test_the_example_tables():
    words = Sample.read(DATA / "shakespeare.fof.csv")
    assert (words.n, words.distinct) == (884_647, 31_534)
    assert Sample.read(DATA / "corbet_butterflies.fof.csv").fingerprint[1] == 118
    spiders = Sample.read_sites(DATA / "spider.long.csv")
    assert {site: (s.n, s.distinct) for site, s in spiders.items()} == {
        "Girdled": (168, 26),
        "Logged": (252, 37),
    }


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1,30\n2,7\n", {"layout": "counts"}, {"1": 30, "2": 7}),
        ("size,count\n1,30\n2,7\n", {"layout": "counts"}, {"1": 30, "2": 7}),
        (",0\n0,5\n1,5\n2,6\n", {"layout": "draws"}, {"5": 2, "6": 1}),
        ("word\nword\nit\n", {"header": True}, {"word": 1, "it": 1}),
        ("word\nword\nit\n", {"header": False}, {"word": 2, "it": 1}),
        ("colour\n" + "red\nblue\n" * 3, {"header": True}, {"red": 3, "blue": 3}),
        ("Smith, J\nLee, A\n", {"separator": "none"}, {"Smith, J": 1, "Lee, A": 1}),
        ("name,age\nAl,30\nAl,41\n", {"layout": "draws"}, {"Al": 2}),
        ("a;1.200\nb;3\n", {"decimal": ","}, {"a": 1200, "b": 3}),
        ("a,2\nb,3\nTotal,9\n", {"totals": True}, {"a": 2, "b": 3}),
        ("a,2\nb,3\nTotal,9\n", {"totals": False}, {"a": 2, "b": 3, "Total": 9}),
        ("token,count\n the,2\nthe,3\n", {"trim": False}, {" the": 2, "the": 3}),
        ("token,count\n the,2\nthe,3\n", {"trim": True}, {"the": 5}),
        ("species\nOak\noak\noak.\noak\n", {"fold": True}, {"oak": 4}),
        ("site,word\nNorth,A\nNORTH,b\n", {"fold": True}, {"A": 1, "b": 1}),
        (
            "wood,word,n\n" + "".join(f"A,w{i},0\n" for i in range(2500)) + "B,w1,3",
            {"pool": True},
            {"w1": 3},
        ),
        ("Trees\na,2\nb,3\n", {"skip": 1}, {"a": 2, "b": 3}),
        ("wood,species,count\nA,a,2\nB,a,3\n", {"pool": True}, {"a": 5}),
        (b"\xe9,2\nb,3\n", {"encoding": "cp1252"}, {"é": 2, "b": 3}),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_doubt_names_the_option_that_settles_it(write, text, options, expected):
    path, (name,) = write(text), options
    with pytest.raises(InputError, match=rf"--{name}.*\({name}="):
        Sample.read(path)
    assert Sample.read(path, **options).counts == expected


def test_an_unnamed_wide_table_needs_its_orientation(write):
    path = write(",x1,x2\ny1,1,2\ny2,3,0\n")
    with pytest.raises(InputError, match=r"sites-in-rows.*sites-in-columns"):
        Sample.read_sites(path)
    assert Sample.read(path, layout="sites-in-rows", site="y1").counts == {"x1": 1, "x2": 2}
    assert Sample.read(path, layout="sites-in-columns", site="x1").counts == {"y1": 1, "y2": 3}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("word,count\nthe,9\ntotal,2\nsum,1\n", {"the": 9, "total": 2, "sum": 1}),
        ('"\t4\nthe\t9\n"so\t1\n,\t2\n', {'"': 4, "the": 9, '"so': 1, ",": 2}),
        ('letter,count\ne,9\n" ",12\n",",2\n', {"e": 9, " ": 12, ",": 2}),
        ("      4 a,b\n      2 c,d\n", {"a,b": 4, "c,d": 2}),
        ("      4 1\n      2 2\n", {"1": 4, "2": 2}),
        ("face,count\n1,30\n2,7\n", {"1": 30, "2": 7}),
        (",count\n3,30\n1,7\n", {"3": 30, "1": 7}),
        ("abundance\n5\n0\n2\n", {"1": 5, "3": 2}),
        ("the 5\nof 3\n1984 2\n", {"the": 5, "of": 3, "1984": 2}),
        ("word,5\ncount,3\n", {"word": 5, "count": 3}),
        ("site,count\nA,5\nB,3\n", {"A": 5, "B": 3}),
    ],
)
def test_labels_that_look_like_something_else(write, text, expected):
    assert Sample.read(write(text)).counts == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        ("label,count\n", "empty"),
        ("a b c\n", "line 1: this is the only line"),
        ("a,0\nb,0\n", "the sample is empty"),
        ("label,count\na,0.25\nb,0.75\n", "line 2: .*proportions"),
        ("label,share\na,25%\nb,75%\n", "line 2: .*proportions"),
        ("0.25\n0.75\n", "line 1: .*proportions"),
        ("a,1\n\nb,-2\n", "line 3: the count '-2' is negative"),
        ("a,n/a\nb,2\nc,3\n", "line 1: the count 'n/a' is not a number"),
        ("label,count\na,\nb,2\n", "line 2: the count is empty"),
        ("label,count\na,1\n,7\nb,2\n", "line 3: column 'label' is empty"),
        ("label,count\na,1,200\nb,2\nc,3\n", "line 2: expected 2 cells"),
        ("label,count\na,1\nb,1e30\n", "line 3: .*2\\^63"),
        ('label,count\na,1\n"b,c,2\nd,3\n', "line 3: a quote"),
        ("site,a,b\nA,1,x\nB,2,3\nC,1,1\n", "line 2: in column 'b'"),
        ("site,species,count\nA,a,1\n,b,3\n", "line 3: column 'site' is empty"),
        ("count,n_types\n1,5\n1,2\n", "line 3: .*has a row already"),
        ("label,count\n" + "a,1\n" * 3000 + "b,1.5\n", "line 3002: "),
        (gzip.compress(b"a\nb\n" * 99, mtime=0)[:-9], "can't read it"),
        (b"PK\x03\x04 no workbook", "xlsx"),
        (b"PAR1\x15 no table", "can't read it"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_files_say_where(write, text, message):
    path = write(text)
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}: .*{message}"):
        Sample.read(path)


@pytest.mark.parametrize(
    "options",
    [{"lay": 1}, {"layout": "x"}, {"site": "A"}, {"label_column": 9}, {"encoding": "x"}],
)
def test_bad_options(write, options):
    with pytest.raises(InputError):
        Sample.read(write("a,1\nb,2\n"), **options)


def test_gzip_and_standard_input(write, monkeypatch):
    packed = gzip.compress(b"oak,1200\nred ash,3\nelm,1\n")
    assert Sample.read(write(packed, "data.gz")).counts == TREES
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert Sample.read("-").counts == TREES


def test_parquet(tmp_path):
    path = tmp_path / "data.parquet"

    def read(query):
        with open_database() as database:
            database.all(f"COPY ({query}) TO {literal(path)}")
        return Sample.read(path).counts

    assert read("FROM (VALUES ('007', 2.0), (' a', 1), ('a', 4)) t(\"it's\", n)") == {
        "007": 2,
        " a": 1,
        "a": 4,
    }
    assert read("FROM (VALUES (5), (NULL), (5), (6)) t(x)") == {"5": 2, "6": 1}
    with pytest.raises(InputError, match=r"row 2: .*negative"):
        read("FROM (VALUES ('a', 2), ('b', -1)) t(label, count)")


def test_xlsx(tmp_path):
    path, book = tmp_path / "data.xlsx", openpyxl.Workbook()
    for row in [["Trees"], [], [None, "species", "count"], *([None, *t] for t in TREES.items())]:
        book.active.append(row)
    book.create_sheet("Blank")
    book.create_sheet("Read me", 0).append(["Counted in May"])
    book.save(path)
    assert Sample.read(path).counts == TREES
    book.create_sheet("More").append(["fir", 2])
    book.save(path)
    with pytest.raises(InputError, match="--sheet"):
        Sample.read(path)
    assert Sample.read(path, sheet="more").counts == {"fir": 2}


def test_paths_and_names_are_literal(write, tmp_path):
    write("x,1\ny,1\n", "a1.csv")
    path = write("site,it's,count\nO'Hare,a,2\nB,b,1\n", "a[1].csv")
    assert Sample.read(path, label_column="it's", site="O'Hare").counts == {"a": 2}
    with pytest.raises(InputError, match="No such file"):
        Sample.read(tmp_path / "*.csv")


@pytest.mark.parametrize("untidy", ["", "   \n"])
def test_a_long_export_agrees_with_pandas(write, untidy):
    rng = np.random.default_rng(0)
    words = ["a", "b,c", 'd"e', "f\ng", "NA", "007", "é"]
    frame = pd.DataFrame({"site": rng.integers(12, size=5000), "word": rng.choice(words, 5000)})
    sites = Sample.read_sites(write(frame.to_csv() + untidy))
    assert list(sites) == [str(i) for i in range(12)]
    for site, group in frame.groupby("site"):
        assert sites[str(site)] == Sample.from_draws(group["word"])


def test_many_labels_wait_on_disk_as_long_as_the_sample(write, tmp_path, monkeypatch):
    path, scratch = write("oak,1200\nred ash,3\nelm,1\n"), tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setattr(databases, "MOST_IN_MEMORY", 2)
    sample = Sample.read(path)
    path.unlink()
    assert len(list(scratch.iterdir())) == 1
    saved = pickle.dumps(sample)
    del sample
    gc.collect()
    assert not list(scratch.iterdir())
    assert pickle.loads(saved).counts == TREES


@pytest.mark.parametrize(
    "text",
    [
        "label,probability\n1,0.125\n2,0.875\n3,0\n",
        "1;0,125\n2;0,875\n3;0\n",
        "face,p\n1,1/8\n2,7/8\n3,0\n",
        "1 1/8\n2 7/8\n3 0\n",
        "share,count,face\n12.5%,1,1\n87.5 %,7,2\n0%,0,3\n100%,8,Total\n",
        ",bin,expected\n0,1,.125\n1,2,8.75e-1\n2,3,0.0\n",
    ],
)
def test_weights(write, text):
    weights = read_weights(write(text))
    assert weights == {"1": 0.125, "2": 0.875, "3": 0}
    assert "weights in column" in weights.reading


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,1\nb,-1\n", "line 2: .*negative"),
        ("a,1\nb,2\na,1\n", "line 3: .*line 1"),
        ("a,0\nb,0\n", "every weight is 0"),
        ("a,50%\nb,50\n", "line 2: .*%"),
        ("a;1,200\nb;3\n", "--decimal"),
        ("0.5\n0.5\n", "a column of labels"),
    ],
)
def test_bad_weights(write, text, message):
    with pytest.raises(InputError, match=message):
        read_weights(write(text))


def test_a_command_gets_its_options_together():
    @click.command()
    @click.argument("path")
    @file_options
    @click.option("--one", is_flag=True)
    def sizes(path, reading, one):
        samples = {"one": read_sample(path, reading)} if one else read_samples(path, reading)
        click.echo({site: sample.n for site, sample in samples.items()})

    def run(*arguments, **more):
        return CliRunner().invoke(sizes, arguments, catch_exceptions=False, **more).output.strip()

    spiders = str(DATA / "spider.long.csv")
    assert run(spiders) == "{'Girdled': 168, 'Logged': 252}"
    assert run(spiders, "--pool") == "{'': 420}"
    assert run(spiders, "--one", "--site", "Logged") == "{'one': 252}"
    assert run("-", "--no-header", input="word\nit\n") == "{'': 2}"


def test_a_lone_first_word_above_labels_that_all_repeat_may_be_a_header(write):
    path = write("fruit\n" + "apple\npear\n" * 60, "draws.txt")
    with pytest.raises(InputError, match="'fruit' could be a header"):
        Sample.read(path)
    assert Sample.read(path, header=True).counts == {"apple": 60, "pear": 60}
    words = ["fruit", "flies", "like", *["a", "banana"] * 60]
    assert Sample.read(write("\n".join(words), "words.txt")).counts == Counter(words)


def test_closed_standard_input_is_bad_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(InputError, match="standard input: it is closed"):
        Sample.read("-")


def test_an_empty_cell_is_not_taken_for_units(write):
    with pytest.raises(InputError, match=r"line 2: column .* is empty;"):
        Sample.read(write("count,n_types\n,1200\n2,300\n3,40\n"))


def test_an_empty_value_may_be_a_label(write):
    path = write("id,category\n0,\n1,a\n2,\n3,b\n4,a\n")
    assert Sample.read(path).counts == {"a": 2, "b": 1}
    assert Sample.read(path, keep_empty=True).counts == {"": 2, "a": 2, "b": 1}


def test_draws_keep_the_order_of_their_discoveries(write):
    path = write("id,category\n0,\n1,a\n2,a\n3,b\n4,a\n")
    assert Sample.read(path).discoveries[0].tolist() == [1, 3]
    assert Sample.read(path, keep_empty=True).discoveries[0].tolist() == [1, 2, 4]
    assert Sample.read(write("a,2\nb,1\n")).discoveries is None
