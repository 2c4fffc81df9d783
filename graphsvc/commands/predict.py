"""`graphsvc predict`."""

import logging
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from graphsvc.commands import reading
from graphsvc.commands.output import Format, FormatOption, console, print_rows, shown
from graphsvc.errors import InputError

log = logging.getLogger(__name__)
Record = dict[str, Any]
COLUMNS: tuple[str, ...] = ("id", "title", "outlet", "date", "leaning", "leaning_score", "hyperpartisan", "notes")
COLUMNS += ("sentence", "source", "polarity", "target", "confidence", "text", "url", "extra")


def predict(
    paths: reading.Paths,
    form: FormatOption = Format.table,
    save: Annotated[bool, typer.Option(help="Store the articles and the result in Neo4j.")] = True,
    min_confidence: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Keep stances from here up. By default, the model's own threshold."),
    ] = None,
    model: Annotated[Path | None, typer.Option(help="A folder that `train` wrote.")] = None,
    collection: reading.Collection = "default",
    replace: reading.Replace = False,
    column: reading.Columns = None,
    date_order: reading.DateOrder = None,
    explain: Annotated[bool, typer.Option("--explain", help="Give the sentences behind each leaning.")] = False,
    html: Annotated[Path | None, typer.Option(help="Also write the articles, marked up, to this .html file.")] = None,
    ray: Annotated[str | None, typer.Option(help="Run on this Ray cluster.", metavar="ADDRESS")] = None,
) -> None:
    """Say which way articles lean and who supports or opposes whom in them."""
    from graphsvc.pipeline import handover
    from graphsvc.pipeline.job import Job
    from graphsvc.readers.articles import read_articles
    from graphsvc.readers.records import Naming, Skipped
    from graphsvc.web import standalone

    problems, naming = 0, Naming(reading.pairs(column, "--column"), date_order)
    job = Job(save, collection, model, min_confidence, explain or bool(html), replace)

    def records() -> Iterator[Record]:
        nonlocal problems
        for result in handover.records(job, read_articles(paths, naming), ray):
            if isinstance(result, Skipped):
                problems += 1
                log.error("%s", result.reason)
            else:
                yield result

    if html and html.is_file() and not standalone.is_ours(html):
        raise InputError(f"{html} exists, and graphsvc did not write it. Choose another name.")
    found = standalone.written_to(html, records()) if html else records()
    out = sys.stdout
    with redirect_stdout(sys.stderr):  # Ray prints its news, such as a worker's death, among the results otherwise
        if form is Format.table:
            for record in found:
                _show(record, out)
        elif form is Format.csv:
            print_rows((row for record in found for row in _flat(record)), form, COLUMNS, out)
        else:
            print_rows(found, form, out=out)
    raise typer.Exit(1 if problems else 0)


def _flat(record: Record) -> Iterator[Record]:
    """A row for each stance. An article with none still gets one, for its leaning."""
    label, scores = record["leaning"]["label"], record["leaning"]["scores"]
    about = record | {"leaning": label, "leaning_score": scores.get(label), "notes": " ".join(record["notes"])}
    for stance in [s | {"text": record["sentences"][s["sentence"]]["text"]} for s in record["stances"]] or [{}]:
        yield {key: (about | stance).get(key) for key in COLUMNS}


def _show(record: Record, out: TextIO) -> None:
    from rich.text import Text

    screen = console(out)
    screen.print(shown(record["title"] or record["id"]), style="bold")
    if label := record["leaning"]["label"]:
        scores = ", ".join(f"{name} {score:.0%}" for name, score in record["leaning"]["scores"].items())
        screen.print(shown(f"Leaning: {label} ({scores}). Hyperpartisan: {record['hyperpartisan']:.0%}."))
    if why := record["leaning"].get("explanation"):
        for item in why["sentences"]:
            screen.print(shown(f"  {item['effect']:+.1%}  {record['sentences'][item['sentence']]['text']}"))
        screen.print(f"  Knowledge of: {shown(why['entities']) or 'nobody'}")
    for note in record["notes"] + ([] if record["stances"] else ["No stance was found."]):
        screen.print(note)
    last = None
    for stance in record["stances"]:
        if stance["sentence"] != last:
            last = stance["sentence"]
            screen.print(Text(f"\n{shown(record['sentences'][last]['text'])}", "dim"))
        verb = (" supports ", "green") if stance["polarity"] == "POS" else (" opposes ", "red")
        screen.print(Text.assemble("  ", stance["source"], verb, stance["target"], f"  {stance['confidence']:.2f}"))
    screen.print()
