"""Web pages, saved or fetched: the article without menus, teasers and comments."""

import mimetypes
import time
import urllib.error
import urllib.request
import warnings
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.parse import quote, urlsplit

from graphsvc.errors import InputError
from graphsvc.readers import limits
from graphsvc.readers.files import open_text
from graphsvc.readers.rows import Records
from graphsvc.readers.text import one_line, paragraphs

SECONDS, LONGEST_FETCH = 30, 300  # of silence, and in all
LONGEST_PULL_QUOTE = 400


def page(path: Path) -> Records:
    with warnings.catch_warnings(action="ignore"):  # of optional proxy support
        import trafilatura

    with open_text(path) as stream:
        html = limits.read_whole(stream, limits.MAX_PAGE)
    # The extensive search would take any date in the text. Dates after today are refused in any case.
    dates = {"extensive_search": False, "original_date": True, "max_date": time.strftime("%Y-%m-%d")}
    found = trafilatura.bare_extraction(
        html,
        favor_precision=True,
        include_comments=False,
        include_tables=False,
        with_metadata=True,
        date_extraction_params=dates,
    )
    if found is None or isinstance(found, dict) or not found.text:
        raise InputError("no article was found in the page. If a script writes it, save the page from a browser.")
    blocks = [one_line(line) for line in found.text.splitlines()]
    quoted = "".join(f"\n{block}\n" for block in blocks if '"' in block)[: limits.MAX_CHARACTERS // 10]
    kept = [block for block in blocks if block != one_line(found.title or "") and not _is_pull_quote(block, quoted)]
    yield (
        "",
        {
            "title": found.title,
            "text": paragraphs(kept),
            "outlet": found.sitename,
            "date": found.date,
            "url": found.url,
        },
    )


def _is_pull_quote(block: str, quoted: str) -> bool:
    """A quotation that stands alone and repeats part of a longer paragraph would be counted twice."""
    words = block.strip('".,')
    return (
        block[:1] == block[-1:] == '"'
        and 30 < len(words) < LONGEST_PULL_QUOTE
        and quoted.count(words) > quoted.count(f"\n{block}\n")
    )


def fetch(url: str, folder: Path) -> Path:
    """Download to a file whose ending names its format."""
    try:
        request = urllib.request.Request(quote(url, safe="%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "graphsvc"})
        with urllib.request.urlopen(request, timeout=SECONDS) as response:
            kind = response.headers.get_content_type()
            named = "".join(PurePosixPath(urlsplit(response.url).path).suffixes[-2:])[-20:]
            vague = kind in ("text/plain", "application/octet-stream", "application/gzip")
            path = folder / f"download{named if vague else mimetypes.guess_extension(kind) or named}"
            limit = limits.MAX_PAGE if kind == "text/html" else limits.MAX_FILE
            if (response.length or 0) > limit:
                raise limits.too_large(limit)
            deadline = time.monotonic() + LONGEST_FETCH
            with path.open("wb") as file:
                while chunk := response.read1(1 << 16):
                    if file.write(chunk) and file.tell() > limit:
                        raise limits.too_large(limit)
                    if time.monotonic() > deadline:
                        raise InputError(f"the download took over {LONGEST_FETCH} s. Save the file and give its path.")
            if response.length:
                raise InputError("the download broke off. Try again.")
            return path
    except urllib.error.HTTPError as error:
        raise InputError(f"the site answered {error.code} {error.reason}. Save the page from a browser.") from error
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"cannot be fetched ({getattr(error, 'reason', error)}).") from error
