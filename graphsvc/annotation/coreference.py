"""Resolve titles ("the senator"), pronouns and the speaker of a quotation, in one pass over the article."""

import datetime
from collections import deque
from collections.abc import Iterator, Sequence

from spacy.tokens import Span, Token

from graphsvc.annotation.lexicon import Lexicon
from graphsvc.annotation.name_spans import title_of
from graphsvc.annotation.naming import NATIONAL
from graphsvc.annotation.parser import Parsed
from graphsvc.annotation.referents import Link, Referent, Referents

GENDERS = dict.fromkeys(("he", "him", "his"), "male") | dict.fromkeys(("she", "her"), "female")
FIRST_PERSON = frozenset({"i", "me", "my", "we", "us", "our"})
PLURAL = frozenset({"they", "them", "their"})
SPEECH = frozenset(
    "say tell add write tweet ask argue declare continue explain note state warn insist reply respond claim charge "
    "complain conclude remark post announce read".split()
)
MEMORY = 60  # recent mentions that a pronoun may refer to
# Salience after Lappin and Leass (1994): a mention counts by its role and fades with each sentence.
ROLE_WEIGHTS = {"nsubj": 3.0, "nsubjpass": 2.5, "dobj": 1.3, "poss": 0.8, "compound": 0.4}
FADE = 0.4


class Resolver:
    def __init__(self, lexicon: Lexicon, referents: Referents, date: datetime.date | None) -> None:
        self.lexicon, self.referents, self.date = lexicon, referents, date
        self.recent: deque[tuple[int, Link]] = deque(maxlen=MEMORY)
        self.titled: dict[str, Referent] = {}  # the latest person to be given each title

    def resolve(self, sentences: Sequence[Parsed], links: list[list[Link]]) -> list[Referent | None]:
        """Add mentions to each sentence's `links`, and return who is quoted in each sentence."""
        for link in reversed([link for sentence in links for link in sentence]):
            self.titled.update(dict.fromkeys(link.referent.titles, link.referent))
        quotes = list(_quoted_tokens(sentences))
        for index, sentence in enumerate(sentences):
            self._read(index, sentence.span, links[index], quotes[index])
        speakers = _speakers(sentences, links, quotes)
        for sentence, found, quoted, speaker in zip(sentences, links, quotes, speakers, strict=True):
            pronouns = (t for t in sentence.span if t.i in quoted and t.lower_ in FIRST_PERSON and t.text != "US")
            found.extend(Link(t.doc[t.i : t.i + 1], speaker, "pronoun") for t in pronouns if speaker)
        return speakers

    def _read(self, index: int, sentence: Span, links: list[Link], quoted: set[int]) -> None:
        named = {token.i: link for link in links for token in link.span}
        for token in sentence:
            link = named.get(token.i)
            if link is None:
                if token.lower_ in GENDERS or token.lower_ in PLURAL:
                    referent, kind = self._antecedent(index, token, named, quoted), "pronoun"
                else:
                    referent, kind = self._holder(token, named), "title"
                if referent is None:
                    continue
                link = named[token.i] = Link(
                    token.doc[token.i : token.i + 1], referent, "pronoun" if kind == "pronoun" else "title"
                )
                links.append(link)
            elif member := self._member(index, token):
                place = links.index(link)
                link = links[place] = named[token.i] = Link(link.span, member, "title")
            if token.i == link.span.end - 1:
                self.recent.append((index, link))
                # "The president" stays the first one named; "the senator" is the latest.
                self.titled.update(dict.fromkeys(link.referent.titles - set(NATIONAL), link.referent))

    def _antecedent(self, index: int, pronoun: Token, named: dict[int, Link], quoted: set[int]) -> Referent | None:
        gender = GENDERS.get(pronoun.lower_)
        clause = pronoun.head.head if pronoun.dep_ == "pobj" else pronoun.head
        # "Biden praised him": an object is not its own clause's subject.
        subjects = (named.get(child.i) for child in clause.children if child.dep_ in ("nsubj", "nsubjpass"))
        barred = {link.referent for link in subjects if link and pronoun.dep_ in ("dobj", "pobj", "dative")}
        scores: dict[Referent, float] = {}
        for at, link in self.recent:
            referent, root = link.referent, link.span.root
            if gender:
                fits = referent.type == "person" and referent.gender in (None, gender)
            else:
                fits = referent.type != "person" and root.tag_ == "NNPS" and index - at <= 1
            if not fits or referent in barred:
                continue
            role = root.head.dep_ if root.dep_ == "appos" else root.dep_
            weight = ROLE_WEIGHTS.get(role, 1.0)
            if role == "nsubj" and root.head.lemma_ in SPEECH:  # speakers do not call themselves "he"
                weight *= 0.1 if pronoun.i in quoted else 2 if pronoun.head.lemma_ in SPEECH else 1
            scores[referent] = scores.get(referent, 0) + weight * FADE ** (index - at)
        best = max(scores, key=scores.__getitem__, default=None)
        if best and gender and pronoun.i not in quoted:
            best.gender = gender
        return best

    def _member(self, index: int, token: Token) -> Referent | None:
        """In news, "the Kentucky Republican" is the person just named, and not the party."""
        if token.text not in ("Republican", "Democrat") or not token.dep_.startswith("nsubj"):
            return None
        if not any(child.lower_ == "the" for child in token.lefts):
            return None
        for at, link in reversed(self.recent):
            known = self.lexicon.entries.get(link.referent.id or "")
            if link.referent.type == "person" and index - at <= 2 and (not known or known.party == token.text[0]):
                return link.referent
        return None

    def _holder(self, token: Token, named: dict[int, Link]) -> Referent | None:
        title = title_of(token)
        if title is None or (token.dep_ in ("compound", "nmod", "amod") and token.i + 1 in named):
            return None
        beside = [token.head] if token.dep_ == "appos" else [c for c in token.children if c.dep_ == "appos"]
        for person in (named[word.i].referent for word in beside if word.i in named):
            if person.type == "person":  # "Maria Lopez, the mayor, ..."
                person.titles.add(title)
                self.titled.setdefault(title, person)
                return person
        modifiers = {child.lower_: child for child in token.children}
        qualified = "of" in modifiers or any(child.i in named for child in modifiers.values())
        if not {"the", "this", "our"} & set(modifiers) or token.dep_ in ("attr", "compound"):
            return None
        if qualified and title in NATIONAL:  # "the president of the union", "the Russian president"
            return None
        if title in self.titled:
            return self.titled[title]
        if title in NATIONAL and self.date and (known := self.lexicon.holder(title, self.date)):
            return self.referents.known(known)
        office = title.removeprefix("former ")
        for _, link in reversed(self.recent):
            entry = self.lexicon.entries.get(link.referent.id or "")
            if entry and entry.holds(office, self.date if office == title else None):
                return link.referent
        return None


def _quoted_tokens(sentences: Sequence[Parsed]) -> Iterator[set[int]]:
    """Each sentence's tokens inside quotation marks. Spacing tells an opening mark from a closing one."""
    inside = False
    for sentence in sentences:
        inside = inside and not sentence.opens_paragraph
        quoted = set()
        for token in sentence.span:
            if token.text == '"':
                spaced = token.i == sentence.span.start or token.nbor(-1).whitespace_ or token.nbor(-1).text in "(—:"
                inside = bool(spaced) and not token.whitespace_ and token.i < sentence.span.end - 1
            elif inside:
                quoted.add(token.i)
        yield quoted


def _speakers(sentences: Sequence[Parsed], links: list[list[Link]], quotes: list[set[int]]) -> list[Referent | None]:
    speakers: list[Referent | None] = []
    last: Referent | None = None  # who goes on speaking if a quotation names nobody
    for sentence, found, quoted in zip(sentences, links, quotes, strict=True):
        named = {token.i: link.referent for link in found for token in link.span}
        subjects = [token for token in sentence.span if token.dep_ == "nsubj" and token.i not in quoted]
        sayers = [token for token in subjects if token.head.lemma_ in SPEECH]
        # In '"...," said Biden' the parser often takes the name for an object.
        verbs = (token for token in sentence.span if token.lower_ == "said" and token.i not in quoted)
        sayers = sayers or [child for verb in verbs for child in verb.rights if child.i in named]
        if sayers or subjects:
            first = (sayers or subjects)[0]
            last = next(
                (named[t.i] for t in (first, *first.children) if t.i in named and (t == first or t.dep_ == "appos")),
                None,
            )
        speakers.append(last if quoted or sayers else None)
    for index in range(len(sentences) - 2, -1, -1):
        # A quotation that is attributed only at its end: '"He lied. He must go," Warren said.'
        following = sentences[index + 1]
        runs_on = following.span.start in quotes[index + 1] and not following.opens_paragraph
        wholly_quoted = all(token.i in quotes[index] or token.is_punct for token in sentences[index].span)
        if runs_on and wholly_quoted and speakers[index + 1]:
            speakers[index] = speakers[index + 1]
    return speakers
