"""Open information extraction: subject, predicate and objects for each clause of a dependency parse."""

from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Span, Token

SUBJECTS = ("nsubj", "nsubjpass", "csubj")
OBJECTS = ("dobj", "attr", "acomp", "oprd", "dative", "ccomp", "xcomp")


@dataclass(frozen=True)
class Argument:
    head: Token
    span: Span


@dataclass(frozen=True)
class Clause:
    subject: Argument
    predicate: Span
    objects: tuple[Argument, ...]

    def words(self) -> tuple[str, str, str]:
        """The subject, the predicate, and the objects with their prepositions."""
        parts = []
        for argument in sorted(self.objects, key=lambda argument: argument.span.start):
            link = argument.head.head
            if argument.head.dep_ in ("pobj", "pcomp") and link not in self.predicate:
                parts.append(link.text)
            parts.append(argument.span.text)
        return self.subject.span.text, self.predicate.text, " ".join(parts)


def extract(sentence: Span) -> Iterator[Clause]:
    for verb in sentence:
        if verb.pos_ not in ("VERB", "AUX") or verb.dep_ in ("aux", "auxpass", "amod"):
            continue
        subject = _subject(verb)
        heads = [_antecedent(child) for child in verb.children if child.dep_ in OBJECTS]
        links = [child for child in verb.children if child.dep_ in ("prep", "agent")]
        heads += [child for link in links for child in link.children if child.dep_ in ("pobj", "pcomp")]
        if subject is not None and heads:
            yield Clause(_argument(subject), _predicate(verb), tuple(map(_argument, heads)))


def _subject(verb: Token) -> Token | None:
    """The verb's own subject, or the one that it shares with the clause or the noun above it."""
    while True:
        if own := next((child for child in verb.children if child.dep_ in SUBJECTS), None):
            return _antecedent(own)
        if verb.dep_ in ("acl", "relcl"):
            return verb.head
        if verb.dep_ == "xcomp" and (patient := next((c for c in verb.head.children if c.dep_ == "dobj"), None)):
            return patient  # "urged Congress to act"
        if verb.dep_ not in ("conj", "xcomp", "advcl", "pcomp", "prep"):
            return None
        verb = verb.head


def _antecedent(token: Token) -> Token:
    return token.head.head if token.tag_ in ("WP", "WDT") and token.head.dep_ == "relcl" else token


def _predicate(verb: Token) -> Span:
    """The verb with its auxiliaries, negation and particle, and a preposition that follows at once."""
    parts = [verb.i, *(child.i for child in verb.children if child.dep_ in ("aux", "auxpass", "neg", "prt"))]
    start, end = min(parts), max(parts) + 1
    if any(child.i == end and child.dep_ in ("prep", "agent") for child in verb.rights):
        end += 1
    return verb.doc[start:end]


def _argument(head: Token) -> Argument:
    """The phrase under `head`, up to its first aside."""
    start, end = head.left_edge.i, head.right_edge.i + 1
    for child in head.rights:
        if child.dep_ in ("relcl", "appos") or (child.dep_ == "acl" and child.left_edge.nbor(-1).text == ","):
            end = child.left_edge.i
            break
    while end - 1 > head.i and head.doc[end - 1].is_punct:
        end -= 1
    while start < head.i and (head.doc[start].is_punct or head.doc[start].dep_ == "mark"):
        start += 1
    return Argument(head, head.doc[start:end])
