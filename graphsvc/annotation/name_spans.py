"""Find the spans of a sentence that are names, and the title that stands before each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Span, Token

from graphsvc.annotation.lexicon import SUFFIXES, Known, Lexicon, PersonName
from graphsvc.document import EntityType

LONGEST_NAME = 9
TYPES: dict[str, EntityType] = {
    "PERSON": "person",
    "ORG": "organization",
    "GPE": "place",
    "LOC": "place",
    "FAC": "place",
    "EVENT": "event",
    "NORP": "group",
    "LAW": "other",
    "PRODUCT": "other",
    "WORK_OF_ART": "other",
}
_ROLES = (
    "president senator representative governor mayor speaker secretary judge justice chairman chairwoman chair leader "
    "minister chancellor director ambassador general spokesman spokeswoman spokesperson commissioner sheriff chief "
    "attorney counsel adviser professor pope king queen prince whip administrator officer treasurer councilman "
    "councilwoman councilor councillor alderman assemblyman assemblywoman delegate candidate nominee lawyer premier"
)
TITLES = {role: role for role in _ROLES.split()} | {
    "sen": "senator",
    "sens": "senator",
    "senators": "senator",
    "rep": "representative",
    "reps": "representative",
    "congressman": "representative",
    "congresswoman": "representative",
    "gov": "governor",
    "govs": "governor",
    "gen": "general",
    "pres": "president",
    "elect": "president-elect",
    **{short: short for short in ("mr", "mrs", "ms", "miss", "dr", "rev", "lt", "col", "sgt", "capt", "adm", "sir")},
}
PARTICLES = frozenset({"de", "del", "la", "van", "von", "der", "bin", "al", "el", "da", "di"})
_CALENDAR = (
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december jan feb aug sept oct nov dec"
)
NOT_NAMES = frozenset(_CALENDAR.split()) | {"i", "d", "r", "former", "then", "the", "all"}
HUMAN_VERBS = frozenset({"say", "tell", "add", "write", "tweet", "ask", "reply"})
BODIES = frozenset(
    "party committee council department commission association union institute foundation center university college "
    "court board agency office group company corp inc bank news times post journal police caucus coalition league "
    "alliance club church school service authority bureau network federation chamber campaign project fund".split()
)
LAWS = frozenset({"act", "bill", "amendment", "plan", "deal", "agreement", "accord", "treaty", "law", "program"})
_LAW = re.compile(
    r"\b[A-Z]\w{1,30} v\. [A-Z]\w{1,30}(?: States)?"
    r"|(?<=[Tt]he )(?:For the )?[A-Z][\w'-]{1,30} (?:(?:[A-Z][\w'-]{1,30}|and|for|of|to) ){0,9}?Act\b(?: of \d{4})?"
)


@dataclass(frozen=True)
class NameSpan:
    span: Span
    type: EntityType
    known: Known | None = None  # only for what is not a person; people are resolved over the whole article
    title: str | None = None


def title_of(token: Token) -> str | None:
    """The office or form of address that the token names, such as "vice president" or "former senator"."""
    title = TITLES.get(token.lower_.rstrip("."))
    if title is None:
        return None
    before = [word.lower_ for word in token.doc[max(0, token.i - 4) : token.i] if word.text != "-"]
    if title == "president-elect" and "president" not in before:
        return None
    if title.startswith("president") and "vice" in before[-2:]:
        title = f"vice {title}"
    return f"former {title}" if {"former", "ex", "then", "late"} & set(before[-3:]) else title


def find_names(sentence: Span, lexicon: Lexicon) -> list[NameSpan]:
    """Known names first, longest first; then what the recogniser and capital letters mark among the rest."""
    taken: set[int] = set()
    found = []
    for finder in (_laws, _known_people, _known_phrases, _titled, _recognised, _capitalised):
        for name in finder(sentence, lexicon, taken):
            tokens = range(name.span.start, name.span.end)
            if taken.isdisjoint(tokens):
                taken.update(tokens)
                found.append(name)
    return sorted(found, key=lambda name: name.span.start)


def _word(token: Token) -> str:
    return token.lower_.rstrip(".")


def _is_name_word(token: Token) -> bool:
    if token.shape_ == "X." and token.i and token.nbor(-1).is_title:  # an initial, not the "D." of "D-Calif."
        return True
    return (
        token.text[0].isupper() and _word(token) not in NOT_NAMES and token.pos_ not in ("PRON", "DET", "ADP", "CCONJ")
    )


def _name_end(sentence: Span, start: int) -> int:
    """Where the run of capitalised words that opens at `start` ends; hyphens, particles and "Jr." belong to it."""
    doc, end = sentence.doc, start + 1
    while end < min(sentence.end, start + LONGEST_NAME):
        token, glued = doc[end], not doc[end - 1].whitespace_
        following = doc[end + 1] if end + 1 < sentence.end else None
        if _is_name_word(token) and not glued:
            end += 1
        elif (
            token.text == "-"
            and glued
            and following
            and not token.whitespace_
            and (following.is_title or following.lower_ in ("un", "in", "il", "wen"))
        ):
            end += 2
        elif token.text in PARTICLES and following and (following.is_title or following.text == "-"):
            end += 1 if following.text == "-" else 2
        elif token.text == "," and following and _word(following) in ("jr", "sr"):
            end += 2
        else:
            break
    return end


def _person(span: Span) -> NameSpan:
    doc = span.doc
    before = [doc[i] for i in range(span.start - 1, max(span.start - 5, -1), -1)]
    title = title_of(before[0]) if before else None
    if title is None and len(before) > 2 and before[0].is_title and "of" in (before[1].text, before[2].text):
        title = next(filter(None, map(title_of, before[2:])), None)  # "Secretary of State John Kerry"
    return NameSpan(span, "person", title=title)


def _laws(sentence: Span, lexicon: Lexicon, taken: set[int]) -> Iterator[NameSpan]:
    """Acts and court cases, whose names hold other names and small words."""
    text = sentence.text
    for match in _LAW.finditer(text) if " Act" in text or " v. " in text else ():
        if span := sentence.doc.char_span(sentence.start_char + match.start(), sentence.start_char + match.end()):
            yield NameSpan(span, "other", lexicon.phrases.get(span.text))


def _known_people(sentence: Span, lexicon: Lexicon, taken: set[int]) -> Iterator[NameSpan]:
    for token in sentence:
        if token.text[0].isupper() and token.i not in taken:
            run_end = _name_end(sentence, token.i)
            for end in range(min(run_end, token.i + 5), token.i + 1, -1):
                rest = [_word(word) for word in sentence.doc[end:run_end]]
                if rest and (rest[0] in SUFFIXES | {",", "-"} or rest[-1] in BODIES | LAWS):
                    continue
                span = sentence.doc[token.i : end]
                if _word(span[-1]) not in TITLES or len(span) == 2:
                    inner_title = any(_word(word) in TITLES for word in span[1:-1])
                    if not inner_title and lexicon.people(PersonName.parse(span.text)):
                        yield _person(span)
                        break


def _known_phrases(sentence: Span, lexicon: Lexicon, taken: set[int]) -> Iterator[NameSpan]:
    doc, text = sentence.doc, sentence.text
    ends = [token.idx + len(token) - sentence.start_char for token in sentence]
    for at, token in enumerate(sentence):
        begin = token.idx - sentence.start_char
        for last in range(min(len(sentence), at + LONGEST_NAME) - 1, at - 1, -1):
            known = lexicon.phrases.get(text[begin : ends[last]])
            if known is None:
                continue
            span = sentence[at : last + 1]
            # Part of a longer name ("Senate Finance Committee", "Maria Jordan") is not this entity.
            rest = doc[span.end : _name_end(sentence, span.end - 1)]
            goes_on = any(word.i not in taken for word in rest) and not any(_word(word) in TITLES for word in rest)
            before = doc[token.i - 1] if at else None
            continues = before and before.i not in taken and _is_name_word(before) and before.pos_ in ("PROPN", "")
            if not continues and (not goes_on or token.text in ("Republican", "Democrat")):
                yield NameSpan(span, known.type, known)
            break


def _titled(sentence: Span, lexicon: Lexicon, taken: set[int]) -> Iterator[NameSpan]:
    for token in sentence[:-1]:
        first = token.nbor()
        if title_of(token) and _is_name_word(first) and first.i not in taken:
            span = sentence.doc[first.i : _name_end(sentence, first.i)]
            words = [_word(word) for word in span]
            if not any(word in TITLES for word in words[: max(1, len(words) - 1)]) and words[-1] not in BODIES | LAWS:
                yield _person(span)


def _recognised(sentence: Span, lexicon: Lexicon, taken: set[int]) -> Iterator[NameSpan]:
    for entity in sentence.ents:
        tokens = [token for token in entity if token.i not in taken]
        while tokens and not _is_name_word(tokens[0]):
            tokens.pop(0)
        while tokens and (tokens[-1].is_punct or tokens[-1].lower_ in ("'s", "of", "and", "the")):
            tokens.pop()
        if tokens and entity.label_ in TYPES and not all(_word(token) in TITLES for token in tokens):
            end = max(tokens[-1].i + 1, _name_end(sentence, tokens[-1].i))
            whole = taken.isdisjoint(range(tokens[0].i, end)) and entity.label_ == "PERSON"
            yield _classified(sentence.doc[tokens[0].i : end if whole else tokens[-1].i + 1], TYPES[entity.label_])


def _capitalised(sentence: Span, lexicon: Lexicon, taken: set[int]) -> Iterator[NameSpan]:
    for token in sentence:
        # With no parse, a capital inside the sentence is the only sign of a proper noun.
        proper = token.pos_ == "PROPN" if token.pos_ else token.i > sentence.start and not token.is_stop
        famous = token.is_sent_start and token.lower_ in lexicon.by_surname and token.dep_ in ("nsubj", "")
        if (proper or (famous and not token.is_stop)) and _is_name_word(token) and token.i not in taken:
            span = sentence.doc[token.i : _name_end(sentence, token.i)]
            if not any(_word(word) in TITLES for word in span) and len(span.text.rstrip(".")) > 1:
                yield _classified(span, "other")


def _classified(span: Span, guess: EntityType) -> NameSpan:
    """Correct the recogniser where the last word or the verb tells better."""
    last, root = _word(span[-1]), span.root
    if last in BODIES or last in LAWS:
        return NameSpan(span, "organization" if last in BODIES else "other")
    speaks = root.dep_ == "nsubj" and root.head.lemma_ in HUMAN_VERBS
    # `speaks` implies a parse. Without one, spaCy's `children` follows stale pointers and can crash the process.
    bare = speaks and not any(child.dep_ == "det" for child in root.children) and not span.text.isupper()
    if guess == "person" or (bare and len(span) <= 3 and guess in ("other", "organization")):
        return _person(span)
    return NameSpan(span, guess)
