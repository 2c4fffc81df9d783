"""Topics, bills and events that have no proper name: "gun control", "the tax bill", "Trump administration"."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spacy.tokens import Span, Token

from graphsvc.annotation.parser import Parsed
from graphsvc.annotation.referents import Link, Referent, Referents
from graphsvc.names import entity_id, fold

LONGEST_TOPIC = 6
# Nouns that nobody takes a side on.
EMPTY = frozenset(
    "year month week day time night morning afternoon evening hour minute decade weekend today tomorrow yesterday "
    "percent % thing way lot kind sort part number point fact example end one something anything nothing everything "
    "someone anyone everyone nobody everybody interview conference place side bit rest p.m. a.m.".split()
)
# Adjectives that do not change which thing is meant.
INCIDENTAL = frozenset(
    "new own other such same many more most several few recent latest last first next so called very entire whole "
    "certain various controversial so-called much further additional".split()
)


@dataclass(frozen=True)
class _Phrase:
    sentence: int
    span: Span
    name: str
    definite: bool


def link_topics(sentences: Sequence[Parsed], links: list[list[Link]], referents: Referents) -> None:
    """Add a mention to `links` for each noun phrase that is not already a name."""
    phrases = [p for index, parsed in enumerate(sentences) for p in _phrases(index, parsed.span, links[index])]
    fuller: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase in phrases:
        if len(phrase.span) > 1:
            fuller[phrase.span[-1].lower_][phrase.name] += 1
    usual = {head: names.most_common(1)[0][0] for head, names in fuller.items()}
    proper = {
        r.name.split()[-1].lower(): r for r in reversed(referents.values()) if r.type in ("organization", "other")
    }
    for phrase in phrases:
        name, head = phrase.name, phrase.span[-1].lower_
        anaphoric = len(phrase.span) == 1 and phrase.definite  # "the bill" is the article's "tax bill"
        if anaphoric and head not in usual and head in proper:
            referent = proper[head]
        else:
            name = usual.get(head, name) if anaphoric else name
            referent = referents.setdefault(f"name {fold(name)}", Referent(name, "topic", None))
            if referent.type == "topic" and (" " in name or not phrase.definite):
                referent.id = entity_id(referent.name)
        links[phrase.sentence].append(Link(phrase.span, referent, "phrase"))


def _phrases(index: int, sentence: Span, links: list[Link]) -> Iterator[_Phrase]:
    linked = {token.i for link in links for token in link.span}
    for head in sentence:
        if head.pos_ != "NOUN" or head.dep_ in ("compound", "npadvmod", "amod") or head.i in linked:
            continue
        if head.lemma_.lower() in EMPTY or not head.text[0].isalpha():
            continue
        start = head.i
        while start > max(sentence.start, head.left_edge.i, head.i - LONGEST_TOPIC + 1) and _modifies(
            head.doc[start - 1]
        ):
            start -= 1
        while start < head.i and head.doc[start].is_punct:
            start += 1
        span = head.doc[start : head.i + 1]
        name = span.text if span[0].pos_ == "PROPN" or start in linked else span.text[0].lower() + span.text[1:]
        counted = head.tag_ == "NN" and any(child.dep_ in ("det", "poss") for child in head.lefts)
        yield _Phrase(index, span, name, counted)


def _modifies(token: Token) -> bool:
    if token.text == "-":
        return not token.whitespace_
    hyphenated = token.nbor().text == "-" and not token.whitespace_
    return hyphenated or (
        token.dep_ in ("compound", "amod", "nmod") and token.lower_ not in INCIDENTAL and token.text[0].isalnum()
    )
