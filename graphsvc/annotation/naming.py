"""Decide which names in an article mean the same referent, and who that is."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Sequence

from graphsvc.annotation.lexicon import Known, Lexicon, PersonName, table
from graphsvc.annotation.name_spans import NameSpan
from graphsvc.annotation.referents import Link, Referent, Referents
from graphsvc.names import entity_id, fold

GENDERED = dict.fromkeys(("mr", "sir", "chairman", "spokesman", "councilman", "king"), "male") | dict.fromkeys(
    ("mrs", "ms", "miss", "chairwoman", "spokeswoman", "councilwoman", "queen"), "female"
)
NATIONAL = ("president", "vice president", "speaker")
CONGRESS = ("senator", "representative")
OFFICES = (*NATIONAL, *CONGRESS, "governor", "leader", "whip", "minister")
LOCAL = frozenset({"mayor", "sheriff", "officer", "councilman", "councilwoman", "councilor", "councillor", "alderman"})
# Alone, these surnames mean one person in political news. Others, such as Johnson, need a title or a first name.
HOUSEHOLD = (
    "Donald Trump|Joe Biden|Barack Obama|Kamala Harris|Mike Pence|JD Vance|Hillary Clinton|George W. Bush|"
    "Ronald Reagan|Rudy Giuliani|Anthony Fauci|"
    "Richard Nixon|Nancy Pelosi|Mitch McConnell|Chuck Schumer|Bernie Sanders|Elizabeth Warren|Mitt Romney|John McCain|"
    "John Boehner|Ted Cruz|Marco Rubio|Alexandria Ocasio-Cortez|Ron DeSantis|Joe Manchin|Vladimir Putin|"
    "Benjamin Netanyahu|Bashar al-Assad|Angela Merkel|Emmanuel Macron|Robert Mueller|James Comey|"
    "Jared Kushner|Adam Schiff|Eric Holder|John Kerry|Harry Reid|William Barr|Mike Pompeo|Steven Mnuchin|"
    "Pete Buttigieg|Amy Klobuchar|Brett Kavanaugh|Neil Gorsuch|Gavin Newsom|Lisa Murkowski|Kyrsten Sinema|"
    "Chuck Grassley|Dianne Feinstein|Paul Manafort|Steve Bannon|Alejandro Mayorkas|Jen Psaki|Kayleigh McEnany|"
    "Volodymyr Zelenskyy"
)
_HOUSEHOLD = {PersonName.parse(name).surname: name for name in HOUSEHOLD.split("|")}
_HOUSEHOLD |= {"aoc": "Alexandria Ocasio-Cortez", "jfk": "John F. Kennedy", "fdr": "Franklin D. Roosevelt"}
_WELL_KNOWN = {*_HOUSEHOLD.values(), *(row[0] for row in table("people"))}


def _office(title: str | None) -> str:
    return (title or "").removeprefix("former ").removesuffix("-elect")


def _without_initials(name: str) -> str:
    return " ".join(word for word in fold(name.replace(".", " ")).split() if len(word) > 1)


class Namer:
    """Links one article's names. The article's own full names come first, and the lexicon second."""

    def __init__(self, lexicon: Lexicon, referents: Referents, date: datetime.date | None) -> None:
        self.lexicon, self.referents, self.date = lexicon, referents, date
        self.full_names: dict[tuple[str, str], list[tuple[PersonName, Referent]]] = defaultdict(list)
        self.by_word: dict[str, list[Referent]] = defaultdict(list)  # people, by surname and by first name
        self.short_forms: dict[str, Referent] = {}  # other names, by their initials
        self.office_holders: set[str] = set()  # names that stand after a political title somewhere
        self.uses: Counter[Referent] = Counter()
        self.first_seen: dict[Referent, int] = {}

    def link(self, sentences: Sequence[Sequence[NameSpan]]) -> list[list[Link]]:
        resolved: dict[int, Referent] = {}
        names = [name for sentence in sentences for name in sentence]
        self.office_holders = {name.span.text for name in names if _office(name.title) in OFFICES}
        # Longest first, so that a referent gets the fullest name; people first, so that a misread one is found.
        for position, name in sorted(enumerate(names), key=lambda pair: (pair[1].type != "person", -len(pair[1].span))):
            if " " in name.span.text or (name.known and fold(name.span.text) not in self.by_word):
                referent = resolved[position] = self._full(name)
                self.first_seen[referent] = min(position, self.first_seen.get(referent, position))
                self.uses[referent] += 1
        links = []
        for position, name in enumerate(names):
            referent = resolved.get(position) or self._single(name, position)
            if name.title and referent.type == "person":
                referent.titles.add(name.title)
                referent.gender = referent.gender or GENDERED.get(name.title)
            links.append(Link(name.span, referent, "name"))
        rest = iter(links)
        return [[next(rest) for _ in sentence] for sentence in sentences]

    def _full(self, name: NameSpan) -> Referent:
        if known := name.known or self.lexicon.phrases.get(name.span.text):
            return self.referents.known(known)
        parsed, text = PersonName.parse(name.span.text), name.span.text
        namesakes = self.full_names[parsed.given, parsed.surname]
        seen = next((referent for other, referent in namesakes if other.fits(parsed)), None)
        if seen is None and name.type == "person":  # the tail of a longer name: "De Blasio", "Huckabee Sanders"
            seen = next((r for r in self.by_word.get(parsed.surname, []) if fold(r.name).endswith(fold(text))), None)
        if seen:
            return seen
        if name.type != "person":
            referent = self._unknown(name)
            initials = "".join(word[0] for word in text.split() if word[0].isupper())
            self.short_forms.setdefault(fold(initials), referent)
            return referent
        known = self._best(
            [person for person in self.lexicon.people(parsed) if self._is_meant(person, text)], name.title
        )
        referent = self.referents.known(known) if known else self._unknown(name)
        namesakes.append((parsed, referent))
        for word in {parsed.surname, fold(text.split()[0]), fold(name.span[-1].text)}:
            if referent not in self.by_word[word]:
                self.by_word[word].append(referent)
        return referent

    def _is_meant(self, person: Known, text: str) -> bool:
        """Stephen King is not Representative Steve King, unless the article gives him an office."""
        in_politics = text in self.office_holders
        if person.id != person.name and not (person.party or in_politics):  # "John Smith (Labour Party leader)"
            return False
        spellings = {_without_initials(spelling) for spelling in (person.name, *person.aliases)}
        return _without_initials(text) in spellings or person.id in _WELL_KNOWN or (in_politics and bool(person.party))

    def _best(self, people: list[Known], title: str | None) -> Known | None:
        in_office = [person for person in people if title and person.holds(title, self.date)]
        if title in LOCAL:  # the town's Mayor Mike Johnson is not the Speaker
            people = [person for person in people if not person.terms or person.name in _HOUSEHOLD.values()]
        return next(iter(in_office or people), None)

    def _single(self, name: NameSpan, position: int) -> Referent:
        word, title = fold(name.span.text), name.title
        surname = PersonName.parse(name.span.text).surname
        people = self.by_word.get(word) or self.by_word.get(surname, [])
        people = [person for person in people if person.gender in (None, GENDERED.get(title or "", person.gender))]
        official = self._official(surname, title)
        # "President Trump" is Donald Trump, even where only his daughter is named in full.
        if official and (not people or title in NATIONAL) and not any(title in person.titles for person in people):
            named = [
                p
                for p in people
                if p.id in self.lexicon.entries and self.lexicon.entries[p.id].holds(title or "", None)
            ]
            return named[0] if named else self._introduce(official, surname, position)
        famous = self.lexicon.entries.get(_HOUSEHOLD.get(surname, ""))
        if famous and (title in LOCAL or GENDERED.get(title or "", famous.gender) != famous.gender):
            famous = None
        introduced = [person for person in people if self.first_seen[person] < position]
        if introduced or (people and not (famous and famous.holds("president", None))):
            return max(introduced or people, key=lambda person: self._claim(person, surname, title))
        if famous:
            return self._introduce(famous, surname, position)
        if known := name.known or (None if title else self.lexicon.phrases.get(name.span.text)):
            return self.referents.known(known)
        if name.span.text.isupper() and word in self.short_forms:
            return self.short_forms[word]
        return self._unknown(name)

    def _claim(self, person: Referent, surname: str, title: str | None) -> tuple[int, ...]:
        """How strongly a bare name points at this one of several relatives."""
        by_surname = PersonName.parse(person.name).surname == surname
        return by_surname, title in person.titles, person.id == _HOUSEHOLD.get(surname), self.uses[person]

    def _official(self, surname: str, title: str | None) -> Known | None:
        office = _office(title)
        if office not in NATIONAL + CONGRESS:
            return None
        people = [person for person in self.lexicon.by_surname.get(surname, []) if person.holds(office, None)]
        sitting = [person for person in people if person.holds(office, self.date)]
        if office in CONGRESS:
            return sitting[0] if len(sitting) == 1 else None
        return max(sitting or people, key=lambda person: person.terms[-1][2], default=None)

    def _introduce(self, known: Known, surname: str, position: int) -> Referent:
        referent = self.referents.known(known)
        self.first_seen[referent] = min(position - 1, self.first_seen.get(referent, position))
        if referent not in self.by_word[surname]:
            self.by_word[surname].append(referent)
        return referent

    def _unknown(self, name: NameSpan) -> Referent:
        text = name.span.text
        shared = name.type != "person" or " " in text  # one article's "Smith" is not another's
        identifier = entity_id(text) if shared else None
        if name.type == "person" and identifier in self.lexicon.entries:
            identifier = f"{identifier} ({name.title or 'namesake'})"
        return self.referents.setdefault(f"name {fold(text)}", Referent(text, name.type, identifier))
