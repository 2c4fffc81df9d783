"""People from unitedstates/congress-legislators (YAML) and from SEESAW's Voteview extract (JSON)."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from graphsvc.errors import InputError
from graphsvc.names import display_name, entity_id
from graphsvc.readers.files import open_text, suffix
from graphsvc.readers.triples import Triple

SUFFIXES = (".yaml", ".yml", ".json")
OFFICES = {
    "prez": "President of the United States",
    "viceprez": "Vice President of the United States",
    "sen": "United States senator",
    "rep": "United States representative",
}
PARTIES = {
    "Democrat": "Democratic Party (United States)",
    "Democratic": "Democratic Party (United States)",
    "Republican": "Republican Party (United States)",
    "Independent": "Independent politician",
    "no party": "Independent politician",
}
# The files give no Wikipedia title for most presidents, and these do not go by first and last name.
TITLES = {
    "George Herbert Walker Bush": "George H. W. Bush",
    "John Quincy Adams": "John Quincy Adams",
    "John Fitzgerald Kennedy": "John F. Kennedy",
    "Franklin Delano Roosevelt": "Franklin D. Roosevelt",
    "Lyndon Baines Johnson": "Lyndon B. Johnson",
    "Dwight David Eisenhower": "Dwight D. Eisenhower",
    "Harry S. Truman": "Harry S. Truman",
    "William Howard Taft": "William Howard Taft",
}


@dataclass(frozen=True)
class Term:
    office: str
    start: str
    end: str
    party: str | None
    state: str | None


@dataclass(frozen=True)
class Politician:
    id: str
    aliases: tuple[str, ...]
    parties: tuple[str, ...]
    terms: tuple[Term, ...] = ()
    gender: str | None = None
    last_year: int | None = None
    nominate: float | None = None  # DW-NOMINATE's first dimension

    def facts(self) -> Iterator[Triple]:
        yield from ((self.id, "member of political party", party) for party in self.parties)
        yield from ((self.id, "position held", term.office) for term in self.terms)


def read_politicians(path: Path) -> list[Politician]:
    with open_text(path) as text:
        content = text.read()
    try:
        if suffix(path) == ".json":
            return [_from_voteview(title, row) for title, row in json.loads(content).items()]
        people = yaml.load(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return [_from_congress(person) for person in people]
    except (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{path}: not laid out like congress-legislators or ideologyKB.json ({cause}).") from error


def _party(name: str) -> str:
    return PARTIES.get(name, f"{name} Party (United States)")


def _from_congress(person: dict[str, Any]) -> Politician:
    name = person["name"]
    first, last = name["first"], name["last"]
    usual, full = f"{name.get('nickname', first)} {last}", " ".join(filter(None, (first, name.get("middle"), last)))
    title = entity_id(person["id"].get("wikipedia") or TITLES.get(full, usual))
    terms = tuple(
        Term(
            OFFICES[term["type"]],
            str(term["start"]),
            str(term["end"]),
            _party(term["party"]) if "party" in term else None,
            term.get("state"),
        )
        for term in person["terms"]
    )
    aliases = {usual, full, f"{first} {last}", last, name.get("official_full", usual)} - {display_name(title)}
    parties = tuple(dict.fromkeys(term.party for term in terms if term.party))
    gender = {"M": "male", "F": "female"}.get(person.get("bio", {}).get("gender"))
    return Politician(title, tuple(sorted(aliases)), parties, terms, gender)


def _from_voteview(title: str, row: list[Any]) -> Politician:
    party, _, last_year, nominate, *_ = row
    identifier = entity_id(title)
    words = [word.rstrip(",") for word in display_name(identifier).split() if word not in ("Jr.", "Sr.", "II", "III")]
    score = float(nominate) if nominate else None
    return Politician(identifier, (words[-1],), (_party(party),), last_year=int(last_year), nominate=score)
