"""The public data sets, in their upstream layouts, as labelled articles."""

import csv
import json
import random
import re
import tarfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from statistics import mode
from typing import Any
from urllib.parse import urlsplit

from graphsvc.article import Article, EntityLabel, Labels, Polarity, Stance
from graphsvc.errors import InputError
from graphsvc.names import AUTHOR, SOMEONE
from graphsvc.readers import tables
from graphsvc.readers.dates import parse_date
from graphsvc.readers.files import open_text
from graphsvc.readers.records import Skipped, make_article
from graphsvc.readers.text import one_line

Labelled = tuple[Article, Labels]
Reader = Callable[[Path], Iterator[Labelled | Skipped]]

SIDES = ("left", "left", "center", "right", "right")  # AllSides' five ratings, as three
LABELLED_COLUMNS = {
    "text": ("text", "body", "content", "article"),
    "label": ("label", "leaning", "class", "bias"),
    "title": ("title", "headline"),
    "outlet": ("outlet", "source", "publisher"),
}


def _members(path: Path, pattern: str) -> Iterator[tuple[PurePosixPath, bytes]]:
    """The matching files of a folder or a tar archive, which is read in one pass and never unpacked."""
    try:
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                if re.search(pattern, file.as_posix()):
                    yield PurePosixPath(file.as_posix()), file.read_bytes()
            return
        with tarfile.open(path, "r|*") as archive:
            for member in archive:
                if re.search(pattern, member.name) and (stream := archive.extractfile(member)):
                    yield PurePosixPath(member.name), stream.read()
    except (OSError, EOFError, tarfile.TarError) as error:
        raise InputError(f"{path}: expected the data set's folder or a tar archive of it ({error}).") from error


def read_seesaw(path: Path) -> Iterator[Labelled | Skipped]:
    """SEESAW. An article's id is its file stem, and sentences keep their ids."""
    pattern = r"(meta|articles|annotations)/TRIPLET_\w+\.json$"
    files = {(name.parent.name, name.stem): json.loads(content) for name, content in _members(path, pattern)}
    for stem in sorted(stem for folder, stem in files if folder == "articles"):
        story, _, number = stem.partition("_DOCUMENT_")
        body, meta = files["articles", stem], files["meta", story]
        about = meta[f"Meta info for article {number}"]
        article = make_article(
            sentences=[sentence["text"] for sentence in body["text"]],
            title=body["title"],
            id=stem,
            outlet=about["source"],
            date=meta["story_time"],
            url=about["url"],
        )
        stances = tuple(
            Stance(int(sentence), _seesaw_name(row["subject"]), row["sentiment"], _seesaw_name(row["object"]))
            for sentence, rows in files["annotations", stem]["sentence-level stances"].items()
            for row in rows
        )
        entities = tuple(_seesaw_entities(files["annotations", stem]))
        yield article, Labels((meta["Split"],), SIDES[about["bias_label"]], stances, story, entities)


def _seesaw_entities(annotations: dict[str, Any]) -> Iterator[EntityLabel]:
    """Where there are several annotators the commonest answer counts. Degrees of sentiment are dropped."""
    for name, _, salience, _ in annotations.get("entity lists", ()):
        votes = [rating.split()[-1].lower() for rating, _ in annotations["entity sentiments"].get(name, ())]
        sentiments = [vote for vote in votes if vote != "unknown"]
        yield EntityLabel(one_line(name), mode(salience) == "Main", mode(sentiments) if sentiments else None)


def _seesaw_name(name: str) -> str:
    return {"None": AUTHOR, "Not in the list": SOMEONE}.get(name) or one_line(name)


def read_allsides(path: Path) -> Iterator[Labelled | Skipped]:
    """Baly et al. (2020), shuffled, so that the first articles of each outlet are a fair sample of it."""
    splits: dict[str, list[str]] = defaultdict(list)
    rows: list[dict[str, Any]] = []
    for name, content in _members(path, r"jsons/[^/]+\.json$|splits/\w+/\w+\.tsv$"):
        if name.suffix == ".json":
            rows.append({key: value for key, value in json.loads(content).items() if key != "content"})
        else:
            for entry in csv.DictReader(content.decode().splitlines(), delimiter="\t"):
                splits[entry["ID"]].append(f"{name.parent.name}/{name.stem}")
    rows.sort(key=lambda row: row["ID"])
    random.Random(0).shuffle(rows)
    for row in rows:
        try:
            outlet = (urlsplit(row["url"]).hostname or row["source_url"]).removeprefix("www.")
            article = make_article(
                row["content_original"], title=row["title"], id=row["ID"], outlet=outlet, url=row["url"]
            )
        except InputError as error:
            yield Skipped(f"{row['ID']}: {error}")
            continue
        with suppress(InputError):  # the data set has dates such as "2/13/20"; an unclear one stays missing
            article = replace(article, date=parse_date(row["date"]))
        yield article, Labels(tuple(sorted(splits[row["ID"]])), row["bias_text"])


def read_labelled_table(path: Path) -> Iterator[Labelled | Skipped]:
    """A table with `text` and `label`, as KHAN's files are; `<SEP>` in the text parts its sentences."""
    for line, row in tables.records(path, LABELLED_COLUMNS, ("text", "label")):
        sentences = row["text"].split("<SEP>") if "<SEP>" in row["text"] else None
        try:
            if not row["label"]:
                raise InputError("the row has no label.")
            article = make_article(row["text"], sentences=sentences, title=row.get("title"), outlet=row.get("outlet"))
            yield article, Labels(leaning=one_line(row["label"]).lower())
        except InputError as error:
            yield Skipped(f"{path}, line {line}: {error}")


def read_semeval(path: Path) -> Iterator[Labelled | Skipped]:
    """SemEval-2019 task 4 in KHAN's CSV. Ids are row numbers, as in the official files."""
    names = {"0": "mainstream", "1": "hyperpartisan"}
    for number, item in enumerate(read_labelled_table(path / "SemEval.csv" if path.is_dir() else path)):
        if isinstance(item, Skipped):
            yield item
        else:
            article, labels = item
            yield (
                replace(article, given_id=f"{number:07}"),
                Labels(leaning=names.get(labels.leaning or "", labels.leaning)),
            )


def read_directed_sentiment(path: Path) -> Iterator[Labelled | Skipped]:
    """Park et al. (2021): one sentence an article, with the stance between its two marked names, if any."""
    for split in ("train", "valid", "test"):
        with open_text(path / f"{split}.txt") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    marked, p, q, kind = line.rstrip("\n").split("\t")
                    polarity: Polarity = "POS" if int(kind) <= 2 else "NEG"
                except ValueError:
                    yield Skipped(f"{path / split}.txt, line {number}: expected sentence, p, q and class.")
                    continue
                p, q = (_whole_name(name, marked) for name in (p, q))
                source, target = (p, q) if int(kind) % 2 else (q, p)
                stances = (Stance(0, source, polarity, target),) if int(kind) else ()
                article = make_article(sentences=[re.sub(r"[\[\]]", "", marked)], id=f"{split}-{number}")
                yield article, Labels((split,), stances=stances)


def _whole_name(name: str, marked: str) -> str:
    """Upstream's brackets stop short of a final s ("[Congre]ss") and keep a possessive's apostrophe."""
    rest = re.search(rf"\[{re.escape(name)}\](\w*)", marked)
    return re.sub(r"^[Tt]he |'s?$", "", one_line(name + (rest[1] if rest else "")))


# For each data set: its reader, and its place in a folder named by GRAPHSVC_DATA.
DATASETS: dict[str, tuple[Reader, str]] = {
    "seesaw": (read_seesaw, "seesaw/SEESAW.tar.xz"),
    "semeval": (read_semeval, "semeval"),
    "allsides": (read_allsides, "allsides/Article-Bias-Prediction.tar.xz"),
    "directed-sentiment": (read_directed_sentiment, "directed-sentiment"),
}
