"""Topics, bills and events that have no proper name: "gun control", "the tax bill", "Trump administration"."""

import re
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
    "certain various controversial so-called much further additional significant major broad sweeping signature "
    "landmark historic existing ongoing continued looming potential possible massive contentious terrible great big "
    "huge good bad disastrous dangerous reckless longtime growing".split()
)
# Nouns that say little, or the opposite, without what they govern: "ban on abortion", "lack of diversity".
RELATIONAL = frozenset(
    "ban lack repeal cut restriction limit sanction tariff war attack withdrawal sale separation handling treatment "
    "use funding aid support opposition increase expansion removal crackdown abuse obstruction invasion".split()
)
OWNED = frozenset("administration campaign family team government cabinet supporters allies lawyers".split())
# Plurals that are named in the singular, so that "tariff" and "tariffs" are one node. Camps keep theirs: "liberals".
_PLURAL = re.compile(r"(?!rights|arms).*(?<!ive)(?<!al)(?<!ist)s")
_OPPOSITE = re.compile(r"(?:il|un|non|anti|pro|legal|high|low)")
_CAUCUS = re.compile(r"(House|Senate) (Republicans|Democrats)")


@dataclass(frozen=True)
class _Phrase:
    sentence: int
    span: Span
    name: str
    words: tuple[str, ...]  # folded, with the head in the singular; phrases that share them are one topic
    head: str
    definite: bool
    adjectives: int = 0  # the words at its start that are plain adjectives


def link_topics(sentences: Sequence[Parsed], links: list[list[Link]], referents: Referents) -> None:
    """Add a mention to `links` for each noun phrase that is not already a name."""
    phrases = [p for index, parsed in enumerate(sentences) for p in _phrases(index, parsed.span, links[index])]
    uses = Counter(phrase.words for phrase in phrases)
    spellings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    fuller: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for phrase in phrases:
        spellings[phrase.words][phrase.name] += 1
        if len(phrase.words) > 1:
            fuller[phrase.head][_plainer(phrase, uses)] += 1
    usual = {head: found.most_common(1)[0][0] for head, found in fuller.items()}
    proper = {
        r.name.split()[-1].lower(): r for r in reversed(referents.values()) if r.type in ("organization", "other")
    }
    for phrase in phrases:
        anaphoric = len(phrase.words) == 1 and phrase.definite  # "the bill" is the article's "tax bill"
        named = proper.get(phrase.head) if anaphoric else None
        if named and (phrase.head not in usual or (named.id and uses[usual[phrase.head]] < 2)):
            referent = named
        else:
            words = usual.get(phrase.head, phrase.words) if anaphoric else _plainer(phrase, uses)
            name = spellings[words].most_common(1)[0][0]
            referent = referents.setdefault(f"name {fold(name)}", Referent(name, "topic", None))
            if referent.type == "topic" and (len(words) > 1 or not phrase.definite):
                referent.id = entity_id(referent.name)
        links[phrase.sentence].append(Link(phrase.span, referent, "phrase"))


def _plainer(phrase: _Phrase, uses: Counter[tuple[str, ...]]) -> tuple[str, ...]:
    """A "tough voter ID law" is the "voter ID law" that the article names more often."""
    shorter = (phrase.words[cut:] for cut in range(min(phrase.adjectives, len(phrase.words) - 2) + 1))
    return max(shorter, key=uses.__getitem__, default=phrase.words)


def _phrases(index: int, sentence: Span, links: list[Link]) -> Iterator[_Phrase]:
    linked = {token.i: link for link in links for token in link.span}
    for link in links:
        if _CAUCUS.fullmatch(text := link.span.text):  # it speaks for the party, and is a group of its own too
            yield _Phrase(index, link.span, text, tuple(fold(text).split()), text, False)
    for head in sentence:
        if head.pos_ != "NOUN" or head.dep_ in ("compound", "npadvmod", "amod") or head.i in linked:
            continue
        lemma = head.lemma_.lower()
        if lemma in EMPTY or not head.text[0].isalpha():
            continue
        start = _start(head, sentence)
        span = head.doc[linked[start].span.start if start in linked else start : head.i + 1]
        words = (*fold(span[:-1].text).split(), lemma)
        if len(span) == 1 and lemma in RELATIONAL and (governed := _governed(head)):
            span = head.doc[head.i : governed.i + 1]
            words = (lemma, *fold(span[1:].text).split())
        if len(span) == 1:
            name = head.text if head.text.isupper() else lemma if _PLURAL.fullmatch(head.lower_) else head.lower_
        else:
            proper = span[0].pos_ == "PROPN" or span.start in linked or span[0].text.isupper()
            name = span.text if proper else span.text[0].lower() + span.text[1:]
        owners = (linked[child.i].referent for child in head.lefts if child.dep_ == "poss" and child.i in linked)
        if len(span) == 1 and head.lower_ in OWNED and (owner := next(owners, None)) and owner.type == "person":
            name = f"{owner.name.removesuffix(' Jr.').split()[-1]} {head.lower_}"  # "his campaign"
            words = tuple(fold(name).split())
        counted = head.tag_ == "NN" and any(child.dep_ in ("det", "poss") for child in head.lefts)
        plain = [t.tag_ in ("JJ", "VBN", "VBG") and bool(t.whitespace_) and not _OPPOSITE.match(t.lower_) for t in span]
        yield _Phrase(index, span, name, words, lemma, counted, [*plain, False].index(False))


def _start(head: Token, sentence: Span) -> int:
    doc, start = head.doc, head.i
    while start > max(sentence.start, head.left_edge.i, head.i - LONGEST_TOPIC + 1) and _modifies(doc[start - 1]):
        start -= 1
    while start < head.i and (doc[start].is_punct or (start and doc[start - 1].text == "-" and doc[start].is_lower)):
        start += 1
    return start


def _governed(head: Token) -> Token | None:
    """The noun after the preposition that follows `head`, if it is near."""
    links = (child for child in head.rights if child.i == head.i + 1 and child.dep_ == "prep")
    nouns = (noun for link in links for noun in link.rights if noun.pos_ in ("NOUN", "PROPN"))
    return next((noun for noun in nouns if noun.i - head.i < LONGEST_TOPIC and noun.lemma_ not in EMPTY), None)


def _modifies(token: Token) -> bool:
    if token.text == "-":
        return not token.whitespace_
    hyphenated = token.nbor().text == "-" and not token.whitespace_
    return hyphenated or (
        token.dep_ in ("compound", "amod", "nmod") and token.lower_ not in INCIDENTAL and token.text[0].isalnum()
    )
