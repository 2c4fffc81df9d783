"""One article in every format, and the faults that readers of each are prone to."""

import csv
import datetime
import gzip
import http.server
import io
import json
import textwrap
import threading
import zipfile

import docx
import fpdf
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import EXAMPLE

from graphsvc.readers import limits, nexis
from graphsvc.readers.articles import DOCUMENTS, TABLES, read_articles
from graphsvc.readers.records import Naming, Skipped, make_article
from graphsvc.readers.text import one_line

CLEAN = make_article(EXAMPLE.read_text() + "\nJosé Núñez ran the café.")
PARAGRAPHS = CLEAN.text.split("\n\n")
ROW = {
    "ID": 7,
    "Headline": CLEAN.title,
    "Body": CLEAN.text,
    "Publication": "Daily",
    "Date": "March 4, 2021",
    "Desk": "US",
}


def saved(save):
    save(content := io.BytesIO())
    return content.getvalue()


def as_docx(paragraphs, title=None):
    document = docx.Document()
    if title:
        document.add_heading(title, 0)
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document.save)


def as_pdf(paragraphs):
    class Numbered(fpdf.FPDF):
        def footer(self):
            self.set_y(-10)
            self.cell(text=f"The Daily, page {self.page_no()}")

    file = Numbered(format=(148, 210))
    file.set_font("Times", size=14)
    file.add_page()
    for paragraph in paragraphs:
        file.multi_cell(0, 6, paragraph, align="L")
        file.ln(8)
    return bytes(file.output())


def as_html(paragraphs, head=""):
    links = "".join(f"<li><a href='/{n}'>Another story, number {n}</a></li>" for n in range(6))
    return (
        f"<!doctype html><html><head><title>{CLEAN.title}</title>{head}</head><body><nav><ul>{links}</ul></nav>"
        f"<article><h1>{CLEAN.title}</h1>{''.join(f'<p>{p}</p>' for p in paragraphs)}</article>"
        f"<aside><h2>Most read</h2><ul>{links}</ul></aside></body></html>"
    )


def as_csv(*rows, delimiter=","):
    csv.writer(content := io.StringIO(), delimiter=delimiter).writerows(rows)
    return content.getvalue()


def as_xlsx(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(list(row))
    return saved(book.save)


def as_zip(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


PROSE = {
    "a.md": lambda: f"# {CLEAN.title}\n\n" + CLEAN.text.replace("Pelosi", "[**Pelosi**](https://example.org)"),
    "front.md": lambda: f"---\ntitle: {CLEAN.title}\n---\n{CLEAN.text}",
    "a.docx": lambda: as_docx(PARAGRAPHS, CLEAN.title),
    "plain.docx": lambda: as_docx([CLEAN.title, "", *PARAGRAPHS]),
    "a.pdf": lambda: as_pdf([CLEAN.title, *PARAGRAPHS]),
    "a.html": lambda: as_html(PARAGRAPHS).encode("cp1252"),
    "a.zip": lambda: as_zip({"__MACOSX/._a.txt": "x", "../a.html": as_html(PARAGRAPHS), "../a_files/b.js": "x"}),
}
ROWS = {
    "a.csv": lambda: as_csv(["Export of 2021"], [], ROW, [], ROW.values(), delimiter=";").encode("cp1252"),
    "a.tsv": lambda: as_csv(ROW, ROW.values(), delimiter="\t").encode("utf-16"),
    "a.xlsx": lambda: as_xlsx(["Export"], ROW, (ROW | {"Date": datetime.date(2021, 3, 4)}).values()),
    "a.parquet": lambda: saved(lambda to: pyarrow.parquet.write_table(pyarrow.Table.from_pylist([ROW]), to)),
    "a.json": lambda: json.dumps({"status": "ok", "articles": [ROW | {"Date": 1614816000000}]}),
    "a.jsonl.gz": lambda: gzip.compress(json.dumps(ROW).encode()),
}


@pytest.mark.parametrize("name", PROSE)
def test_a_document_gives_the_same_article(write, name):
    (article,) = read_articles([write(name, PROSE[name]())])
    assert (article.title, article.text.split()) == (CLEAN.title, CLEAN.text.split())
    assert name == "a.pdf" or article.text == CLEAN.text
    assert article.date is None


@pytest.mark.parametrize("name", ROWS)
def test_a_table_gives_the_same_article_with_its_own_columns(write, name):
    about = {"id": "7", "outlet": "Daily", "date": "2021-03-04", "extra": {"Desk": "US"}}
    assert list(read_articles([write(name, ROWS[name]())])) == [make_article(CLEAN.text, title=CLEAN.title, **about)]


def test_each_bad_row_is_named_and_the_rest_are_read(write):
    rows = [
        ["title", "text", "date"],
        ["A", "https://example.org/story", ""],
        ["Biden wins", "Biden wins", ""],
        ["C", "", ""],
        ["D", "It rained.", "03/04/2021"],
        ["E", "It rained", " and snowed.", "2021-01-01"],
        ["F", "It rained.", ""],
    ]
    *bad, good = read_articles([write("a.csv", as_csv(*rows))])
    causes = ["only a URL", "only the headline", "no text", "two ways", "4 cells"]
    assert all(
        f"line {n}: " in x.reason and cause in x.reason for n, (x, cause) in enumerate(zip(bad, causes, strict=True), 2)
    )
    assert (good.title, good.date) == ("F", None)


def test_options_name_columns_and_settle_dates(write):
    path = write("a.csv", "text,words,when\nA summary.,It rained.,03/04/2021\n")
    (article,) = read_articles([path], Naming({"text": "Words", "date": "when"}, "dmy"))
    assert (article.text, article.date) == ("It rained.", datetime.date(2021, 4, 3))


def test_a_scanned_pdf_is_reported(write):
    (skipped,) = read_articles([write("scan.pdf", as_pdf([]))])
    assert "scan" in skipped.reason.partition(":")[2]


def test_a_long_page_is_whole_and_a_scripts_date_is_not_its_own(write):
    paragraphs = [f"Paragraph {n} tells how the council debated the budget for hours on end." for n in range(4000)]
    head = '<script>var expires = "2099-01-01"; var data = {"datePublished": "2098-05-05"};</script>'
    (article,) = read_articles([write("a.html", as_html(paragraphs, head))])
    assert (article.text.split("\n\n"), article.date) == (paragraphs, None)


def test_an_archive_that_expands_too_far_is_refused_unread(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE", 1000)
    (skipped,) = read_articles([write("a.zip", as_zip({"a.txt": "word " * 300}))])
    assert "expands to over the limit" in skipped.reason


def test_a_bad_member_is_named_by_its_place_in_the_archive(write):
    path = write("a.zip", as_zip({"in/a.txt": "", "b.zip": as_zip({}), "in/c.txt": "It rained."}))
    inner, empty, good = read_articles([path])
    assert (empty.reason, good.text) == (f"{path}/in/a.txt: the file is empty.", "It rained.")
    assert "inside another" in inner.reason


def nexis_text(bodies):
    parts = [
        f"{n:>30} of {len(bodies)} DOCUMENTS\n\n\n     The Daily\n\n     March {n}, 2021 Monday\n     Late Edition\n\n"
        f"Recall of June 9, 1999\n\nBYLINE: Ann Lee\n\nLENGTH: 9 words\n\n{body}\n\nLOAD-DATE: April 1, 2022\n\n"
        "LANGUAGE: ENGLISH\n\n     Copyright 2021 The Daily\n"
        for n, body in enumerate(bodies, 1)
    ]
    return "Download Request: Selected Items: 1-2\nTime Of Request: May 5, 2023\n\n" + "\n".join(parts)


def nexis_word(bodies):
    blocks = ["Date and Time: May 5, 2023", "1. Recall", "Client/Matter: -None-"]
    for n, body in enumerate(bodies, 1):
        blocks += ["Recall of June 9, 1999", "The Daily", f"March {n}, 2021 Monday", "Byline:\xa0Ann Lee", "Body", ""]
        blocks += [*body.split("\n"), "Load-Date:\xa0April 1, 2022", "\nEnd of Document"]
    return blocks


@pytest.mark.parametrize("name", ["export.txt", "export.docx"])
def test_a_nexis_export_gives_whole_articles_with_their_own_dates(write, name):
    bodies = ["It began.\n\n\n\n\n\nPERSON: I object.\n\nIt ended in the café.", "The second story."]
    content = nexis_text(bodies).encode("cp1252") if name.endswith("txt") else as_docx(nexis_word(bodies))
    first, second = read_articles([write(name, content)])
    assert first.text == "It began.\n\nPERSON: I object.\n\nIt ended in the café."
    assert (first.title, first.outlet, dict(first.extra)["byline"]) == (
        "Recall of June 9, 1999",
        "The Daily",
        "Ann Lee",
    )
    assert (str(first.date), str(second.date)) == ("2021-03-01", "2021-03-02")


@given(
    st.lists(
        st.lists(st.sampled_from(["Word", "café", "left-wing", '"No,"', "2020", "Body."]), min_size=1),
        min_size=1,
        max_size=4,
    )
)
def test_nexis_keeps_every_word_of_every_body(bodies):
    texts = [textwrap.fill(" ".join(words), 40, break_on_hyphens=False) for words in bodies]
    for found in (nexis.from_text(nexis_text(texts)), nexis.from_word(nexis_word(texts))):
        assert [fields["text"].split() for _, fields in found] == bodies


@given(st.lists(st.sampled_from([*nexis_text(["Text."]).splitlines(), *nexis_word(["Text."])]), max_size=30))
def test_nexis_lines_in_any_order_give_a_result_for_each_document(lines):
    assert len(list(nexis.from_text("\n".join(lines)))) == sum("DOCUMENTS" in line for line in lines)
    assert len(list(nexis.from_word(lines))) >= lines.count("\nEnd of Document")


@pytest.mark.parametrize("name", ["a.md", "a.docx", "a.pdf", "a.html", "a.zip", *ROWS])
def test_a_damaged_file_gives_articles_or_reasons(write, name):
    whole = (PROSE | ROWS)[name]()
    whole = whole.encode() if isinstance(whole, str) else whole

    @given(st.integers(0, len(whole)), st.integers(0, 200), st.binary(max_size=8))
    def damage(at, length, filler):
        results = list(read_articles([write(name, whole[:at] + filler + whole[at + length :])]))
        assert results
        assert all(name in x.reason if isinstance(x, Skipped) else x.text for x in results)

    damage()


@pytest.mark.parametrize("ending", [*TABLES, *DOCUMENTS, ".zip"])
def test_a_missing_file_is_named(tmp_path, ending):
    (skipped,) = read_articles([tmp_path / f"gone{ending}"])
    assert "no such file" in skipped.reason.lower()


def test_a_url_is_fetched_and_a_broken_download_is_reported():
    class Site(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            content = as_html(PARAGRAPHS).encode()
            self.send_response(404 if self.path == "/gone" else 200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[:500] if self.path == "/cut" else content)

    with http.server.HTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        urls = [f"http://127.0.0.1:{server.server_port}/{name}" for name in ("story", "gone", "cut")]
        article, gone, cut = read_articles(urls)
        server.shutdown()
    assert (article.text, article.url) == (CLEAN.text, urls[0])
    assert ("404" in gone.reason, "broke off" in cut.reason) == (True, True)


def test_the_public_samples_are_read_whole(public_data):
    exports = list(read_articles([public_data / "nexis"]))
    assert [article.date.year for article in exports] == [2019] * 10 + [2010] * 10
    for path in (public_data / "pages").glob("*.json"):
        wanted = json.loads(path.read_text())["V1"]
        (article,) = read_articles(path.parent.glob(f"{path.stem}*.html.gz"))
        assert article.text.split("\n\n") == [one_line(p) for s in wanted["body"]["sections"] for p in s["paragraphs"]]
        assert (article.title, str(article.date)) == (one_line(wanted["title"]), wanted["publishing_date"][:10])
