"""spaCy's English pipeline: tokens, sentences, parses and named-entity spans."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import spacy
import torch
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from thinc.api import NumpyOps

from graphsvc import conda
from graphsvc.article import Article
from graphsvc.batching import batched_by_size

MODEL = "en_core_web_sm"
VERSION = "3.8.0"
SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
LONGEST_SENTENCE = 200  # tokens; text with no full stop is cut here, so that all later work stays linear
LONGEST_WORD = 200  # spaCy's tokenizer is quadratic in the length of a word
TOKENS_AT_ONCE = 2000  # the parser takes 15 kB for each
_PIECE = re.compile(rf"\S{{1,{LONGEST_WORD}}}(?:(?<=\S) \S{{1,{LONGEST_WORD}}}(?!\S)){{0,2000}}")


@dataclass(frozen=True)
class Parsed:
    """A sentence's tokens. They lie in a `Doc` of their own paragraph, which starts at `offset` in the article."""

    span: Span
    offset: int
    opens_paragraph: bool

    @property
    def start(self) -> int:
        return self.offset + (self.span.start_char if self.span else 0)

    @property
    def end(self) -> int:
        return self.offset + (self.span.end_char if self.span else 0)


class _TorchProducts(NumpyOps):
    """Torch multiplies twice as fast as spaCy's own BLIS, on as many cores as the calling thread was given."""

    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        a, b = torch.from_numpy(x.T if trans1 else x), torch.from_numpy(y.T if trans2 else y)
        return torch.mm(a, b, out=None if out is None else torch.from_numpy(out)).numpy()


@cache
def pipeline() -> Language:
    folder = conda.unpacked(f"{MODEL}-{VERSION}", f"spacy-model-{MODEL} =={VERSION}", SHA256)
    nlp = spacy.load(folder / "site-packages" / MODEL / f"{MODEL}-{VERSION}", exclude=["senter"])
    for _, component in nlp.pipeline:
        for layer in component.model.walk() if isinstance(component, TrainablePipe) else ():
            layer.ops = _TorchProducts()
    return nlp


def parse(articles: Sequence[Article], syntax: bool = True) -> Iterator[list[Parsed]]:
    """Each article's sentences. Without `syntax` they hold tokens only, which is some ten times faster."""
    nlp = pipeline()
    pieces = [a.given_sentences or [piece.span() for piece in _PIECE.finditer(a.text)] for a in articles]
    docs: Iterator[Doc] = (
        _tokenise(nlp, article.text[start:end], whole=bool(article.given_sentences))
        for article, spans in zip(articles, pieces, strict=True)
        for start, end in spans
    )
    docs = _parsed(nlp, docs) if syntax else docs
    for article, spans in zip(articles, pieces, strict=True):
        given = article.given_sentences
        yield [
            Parsed(sentence, start, number == 0 and not given)
            for (start, _), doc in zip(spans, docs, strict=False)
            for number, sentence in enumerate([doc[:]] if given else doc.sents)
        ]


def _parsed(nlp: Language, docs: Iterator[Doc]) -> Iterator[Doc]:
    for batch in batched_by_size(docs, len, TOKENS_AT_ONCE):
        yield from nlp.pipe(batch, batch_size=len(batch))


def _tokenise(nlp: Language, text: str, whole: bool) -> Doc:
    if whole and re.search(rf"(?<!\S)\S{{{LONGEST_WORD + 1}}}", text):
        return Doc(nlp.vocab, words=text.split(" "))
    doc = nlp.make_doc(text)
    # Punctuation marks sentences more reliably in edited prose than the small parser does.
    starts = {0} if whole else {0, *_sentence_starts(doc)}
    flags = np.array([1 if index in starts else -1 for index in range(len(doc))], dtype=np.int64)
    return doc.from_array([SENT_START], flags.view(np.uint64))  # type: ignore[arg-type]


_BOUNDARY = re.compile(r"""(?<![.!?])[.!?]+["')\]]*( )["'(\[]*[A-Z0-9À-Ý]""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Za-z]|Mr|Mrs|Ms|Dr|Sens?|Reps?|Govs?|Gen|Lt|Col|Maj|Sgt|Capt|Adm|Rev|Prof|Pres|Sec|Atty|St|Mt|Ft|No|vs|Jr"
    r"|Sr|Inc|Corp|Co|Jan|Feb|Mar|Aug|Sept?|Oct|Nov|Dec|Ala|Ariz|Ark|Calif|Colo|Conn|Del|Fla|Ga|Ill|Ind|Kan|Ky|La|Mass"
    r"|Md|Mich|Minn|Miss|Mo|Mont|Neb|Nev|Okla|Ore|Pa|Tenn|Va|Vt|Wash|Wis|Wyo))\.\)?$"
)
_OPENER = re.compile(r"""["']?(?:The|He|She|It|They|We|But|And|In|That|This|There|His|Her|If|When|On)\b""")


def _sentence_starts(doc: Doc) -> Iterator[int]:
    text, offsets = doc.text, [token.idx for token in doc]
    last = 0
    for position in [*(m.end(1) for m in _BOUNDARY.finditer(text) if _ends_sentence(text, m.start(1))), len(text)]:
        start = bisect_left(offsets, position)
        yield from range(last, start, LONGEST_SENTENCE)
        last = start


def _ends_sentence(text: str, space: int) -> bool:
    return not _ABBREVIATION.search(text, max(0, space - 8), space) or bool(_OPENER.match(text, space + 1))
