"""The page's article view as one file that needs no server and no network."""

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from graphsvc.writing import new_file

STATIC = Path(__file__).with_name("static")
Record = dict[str, Any]
START = """
const records = [...document.querySelectorAll("script[type='application/json']")].map((x) => JSON.parse(x.textContent));
document.title = records[0]?.title ?? document.title;
document.querySelector("main").append(...records.map((record) => articleView(record)));
"""


def written_to(path: str | Path, records: Iterable[Record]) -> Iterator[Record]:
    """Pass the records on while writing them. The file appears once the last has passed."""
    style, *parts = ((STATIC / name).read_text(encoding="utf-8") for name in ("style.css", "dom.js", "article.js"))
    script = "".join(parts) + START
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    with (
        new_file(path, (".html", ".htm"), overwrite=True) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        file.write(
            f'<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="graphsvc">'
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
            f'<meta name="viewport" content="width=device-width"><title>graphsvc</title>'
            f"<style>{style}</style><main></main>"
        )
        for record in records:
            data = json.dumps(record).replace("<", "\\u003c")
            file.write(f'<script type="application/json">{data}</script>\n')
            yield record
        file.write(f"<script>{script}</script></html>\n")


def is_ours(path: Path) -> bool:
    """A saved news page must not be overwritten by its own prediction."""
    with path.open("rb") as file:
        return b'<meta name="generator" content="graphsvc">' in file.read(200)
