import datetime
import gzip
import json
import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphsvc.errors import InputError
from graphsvc.readers.articles import read_articles
from graphsvc.readers.dates import parse_date
from graphsvc.readers.limits import MAX_CHARACTERS
from graphsvc.readers.records import Skipped, make_article
from graphsvc.readers.text import normalise

TEXT = (
    "A café quarrel\n\n"
    'Senator José Núñez said "the mayor\'s plan is a left-leaning fantasy" on Monday, and he promised to fight it in '
    "every committee that would hear him.\n\nThe mayor did not answer.\n"
)
WRAPPED = "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in TEXT.split("\n\n"))
CURLY = TEXT.replace('"the', "“the").replace('y"', "y”").replace("'", "’")


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        CURLY.encode("cp1252"),
        CURLY.encode(),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n\n", "\n").encode(),
        TEXT.replace(" on ", "\u00a0on  ").encode(),
        WRAPPED.encode(),
    ],
    ids=["bom", "utf-16", "windows", "curly", "crlf", "single breaks", "spaces", "wrapped"],
)
def test_an_article_is_the_same_however_it_was_saved(write, content):
    (clean,), (saved,) = (read_articles([write(name, data)]) for name, data in (("a.txt", TEXT), ("b.txt", content)))
    assert saved == clean
    assert clean.title == "A café quarrel"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n\n", "empty"),
        ("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8, "not a text file"),
        ("a.txt", b"123 456", "no text"),
        ("a.xml", b"<p>Words</p>", "not read"),
        ("a.txt", b"<!DOCTYPE html><p>Words</p>", "markup"),
        ("a.docx", b"PK words", "damaged"),
        ("a.pdf", b"%PDF-1.4 words", "damaged"),
        ("a.zip", b"words", "not a zip"),
        ("a.csv", b"url,headline\nhttps://example.org,Biden wins\n", "--column"),
        ("a.txt", b"Biden spoke on Monday. Subscribe now to continue reading.", "paywall"),
        ("a.txt.gz", gzip.compress(TEXT.encode())[:-20], "cannot be read"),
        ("a.txt", b"word " * (MAX_CHARACTERS // 4), "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_skipped_with_its_name_and_the_cause(write, name, content, cause):
    (skipped,) = read_articles([write(name, content)])
    assert name in skipped.reason
    assert cause in skipped.reason


def test_a_bad_line_is_named_and_the_others_are_read(write):
    rows = [{"text": "One.", "id": 7, "date": "March 4, 2021"}, {"words": "x"}, {"sentences": ["A b.", "", "C d."]}]
    first, wrong, presplit, broken = read_articles([write("a.jsonl", "\n".join([*map(json.dumps, rows), "{"]))])
    assert (first.id, first.date) == ("7", datetime.date(2021, 3, 4))
    assert "line 2" in wrong.reason
    assert [presplit.text[start:end] for start, end in presplit.given_sentences] == ["A b.", "", "C d."]
    assert "line 4" in broken.reason


def test_a_folder_is_read_in_order_without_hidden_files(write, tmp_path):
    for name in ("b.txt", "inner/c.txt", "a.txt", ".hidden", ".git/config"):
        write(name, f"This is {name}.")
    assert [a.text for a in read_articles([tmp_path])] == ["This is a.txt.", "This is b.txt.", "This is inner/c.txt."]


@pytest.mark.parametrize("value", ["03/04/2021", "March 2021", "soon"])
def test_an_unclear_date_is_refused(value):
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        parse_date(value)


@given(
    st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y"]),
)
def test_a_clear_date_is_read(day, style):
    assert parse_date(day.strftime(style)) == day


@given(st.text())
def test_normalising_keeps_every_letter(text):
    def letters(value):
        return [character for character in value if character.isascii() and character.isalnum()]

    assert letters(normalise(text)) == letters(unicodedata.normalize("NFC", text))


@given(st.binary(max_size=300))
def test_any_bytes_give_an_article_or_a_reason(write, content):
    (result,) = read_articles([write("any.txt", content)])
    assert result.reason if isinstance(result, Skipped) else result.text


def test_a_reprint_elsewhere_is_another_article():
    assert make_article(TEXT, outlet="A").id != make_article(TEXT, outlet="B").id
