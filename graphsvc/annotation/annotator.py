"""Run the linker and OpenIE over an article and build its semantic graph (E2E paper, section 4.1)."""

import threading
from collections import defaultdict
from collections.abc import Iterator

from graphsvc.annotation import openie
from graphsvc.annotation.coreference import Resolver
from graphsvc.annotation.lexicon import shipped_lexicon
from graphsvc.annotation.name_spans import find_names
from graphsvc.annotation.naming import Namer
from graphsvc.annotation.parser import Parsed, parse
from graphsvc.annotation.referents import Link, Referent, Referents
from graphsvc.annotation.topics import link_topics
from graphsvc.article import Article
from graphsvc.document import Document, Entity, Mention, Predicate, Sentence

LONGEST_ARGUMENT = 15  # tokens, as in the paper
_SPACY = threading.Lock()  # its vocabulary and caches are not safe to share between threads


def annotate(article: Article, *, syntax: bool = True) -> Document:
    """Without `syntax`, only sentences and names are found: enough for KHAN, and much faster."""
    with _SPACY:
        return build_document(article, next(parse([article], syntax)), syntax)


def sentences_of(article: Article) -> Document:
    """The sentences that `annotate` will find, and nothing else."""
    with _SPACY:
        sentences = tuple(Sentence(parsed.start, parsed.end) for parsed in next(parse([article], syntax=False)))
    return Document(article, sentences, (), (), parsed=False)


def build_document(article: Article, sentences: list[Parsed], syntax: bool = True) -> Document:
    lexicon = shipped_lexicon()
    referents = Referents()
    links = Namer(lexicon, referents, article.date).link([find_names(parsed.span, lexicon) for parsed in sentences])
    speakers: list[Referent | None] = [None] * len(sentences)
    clauses = []
    if syntax:
        speakers = Resolver(lexicon, referents, article.date).resolve(sentences, links)
        link_topics(sentences, links, referents)
        clauses = [
            (index, *clause) for index, parsed in enumerate(sentences) for clause in _clauses(parsed, links[index])
        ]

    mentions: dict[Referent, list[Mention]] = defaultdict(list)
    for index, (parsed, found) in enumerate(zip(sentences, links, strict=True)):
        for link in sorted(found, key=lambda link: link.span.start):
            start, end = parsed.offset + link.span.start_char, parsed.offset + link.span.end_char
            mentions[link.referent].append(Mention(start, end, index, link.kind))
    node = {referent: number for number, referent in enumerate(mentions)}

    def numbers(arguments: list[Referent]) -> tuple[int, ...]:
        return tuple(sorted({node[referent] for referent in arguments}))

    return Document(
        article,
        tuple(Sentence(s.start, s.end, node[who] if who else None) for s, who in zip(sentences, speakers, strict=True)),
        tuple(Entity(referent.name, referent.type, referent.id, tuple(found)) for referent, found in mentions.items()),
        tuple(
            Predicate(start, end, index, numbers(subjects), numbers(objects))
            for index, start, end, subjects, objects in clauses
        ),
        parsed=syntax,
    )


def _clauses(parsed: Parsed, links: list[Link]) -> Iterator[tuple[int, int, list[Referent], list[Referent]]]:
    """Each predicate's offsets, subjects and objects. An argument that mentions no entity becomes a phrase node."""

    def nodes(argument: openie.Argument) -> list[Referent]:
        span = argument.span
        inside = [link for link in links if span.start <= link.span.start and link.span.end <= span.end]
        if not inside:
            inside = [Link(span, Referent(span.text, "phrase", None), "phrase")]
            links.extend(inside)
        return [link.referent for link in inside]

    for clause in openie.extract(parsed.span):
        objects = [argument for argument in clause.objects if len(argument.span) <= LONGEST_ARGUMENT]
        if objects and len(clause.subject.span) <= LONGEST_ARGUMENT:
            yield (
                parsed.offset + clause.predicate.start_char,
                parsed.offset + clause.predicate.end_char,
                nodes(clause.subject),
                [referent for argument in objects for referent in nodes(argument)],
            )
