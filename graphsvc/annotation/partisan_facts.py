"""Facts for a partisan graph (KHAN, appendix A.2): two words joined by a verb, as in KG-lib and KG-con."""

import re
from collections.abc import Iterator, Sequence

from spacy.tokens import Token

from graphsvc.annotation import openie
from graphsvc.annotation.annotator import build_document
from graphsvc.annotation.parser import Parsed
from graphsvc.article import Article
from graphsvc.document import Entity
from graphsvc.readers.triples import Triple

_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[.-]){1,29}")


def partisan_facts(post: Article, sentences: list[Parsed]) -> Iterator[Triple]:
    """Each clause's subject, verb and object. Cleansing keeps a fact if it is asserted and one end is a name."""
    entities = build_document(post, sentences).entities
    for sentence in sentences:
        if sentence.span.text.endswith("?"):
            continue
        for clause in openie.extract(sentence.span):
            verb = clause.predicate.root
            denied = any(child.dep_ == "neg" for child in verb.children)
            relation = f"not {verb.lemma_.lower()}" if denied else verb.lemma_.lower()
            passive = any(child.dep_ == "auxpass" for child in verb.children)
            subject = _term(clause.subject.head, sentence.offset, entities)
            for argument in clause.objects:
                other = _term(argument.head, sentence.offset, entities)
                if not (subject and other and (subject[1] or other[1])) or subject[0] == other[0]:
                    continue
                if argument.head.head.dep_ == "agent":  # "X was attacked by Y" is "Y attack X"
                    yield other[0], relation, subject[0]
                elif not passive and _WORD.fullmatch(verb.lemma_):
                    yield subject[0], relation, other[0]


def _term(token: Token, offset: int, entities: Sequence[Entity]) -> tuple[str, bool] | None:
    """The word that stands for the token's entity, and whether that is a named one."""
    at = offset + token.idx
    named = next((e for e in entities if e.is_named and any(m.start <= at < m.end for m in e.mentions)), None)
    if named and named.type == "person":
        word = re.sub(r",? (Jr\.?|Sr\.?|II|III)$", "", named.name).split()[-1]
    elif token.pos_ in ("NOUN", "PROPN") or (token.pos_ == "ADJ" and token.dep_ == "acomp"):
        word = token.text.removesuffix("s") if token.tag_ == "NNPS" else token.lemma_
        word = token.text[:-2] if token.lower_.endswith("xes") else word  # spaCy makes "taxis" of "taxes"
    else:
        return None
    return (word.lower(), named is not None) if _WORD.fullmatch(word) else None
