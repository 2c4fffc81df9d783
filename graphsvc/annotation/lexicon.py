"""The names that the linker knows.

The lexicon ships with the package and never reads the database, so an article is linked alike everywhere. Entities of
a user's own graphs still meet their mentions, because an unknown name's id is the name itself.
"""

import datetime
import gzip
import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path

from graphsvc.document import EntityType
from graphsvc.names import display_name, fold
from graphsvc.settings import SHIPPED

PATH = SHIPPED / "lexicon.json.gz"
SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv"})


@dataclass(frozen=True)
class Known:
    id: str
    type: EntityType
    aliases: tuple[str, ...] = ()
    gender: str | None = None
    party: str | None = None  # "D" or "R"
    fame: int = 0  # facts about it, to rank namesakes
    terms: tuple[tuple[str, str, str], ...] = ()  # title ("president", "senator", ...), first day, last day

    @property
    def name(self) -> str:
        return display_name(self.id)

    def holds(self, title: str, date: datetime.date | None) -> bool:
        """Whether the person has the title on the date or, for no date, ever had it."""
        return any(held == title and (not date or start <= str(date) < end) for held, start, end in self.terms)


def table(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


_GIVEN_NAMES = {form: forms[0] for forms in table("given_names") for form in forms}


@dataclass(frozen=True)
class PersonName:
    """A name taken apart and folded, so that "Robert J. Menendez" and "Bob Menendez" compare."""

    given: str
    middle: tuple[str, ...]
    surname: str
    suffix: str

    @staticmethod
    def parse(name: str) -> "PersonName":
        first, _, rest = name.partition(" ")  # "H.W." is two initials, and "J.D." one given name
        words = [word for word in map(fold, [first, *rest.replace(".", " ").split()]) if word] or [""]
        suffix = words.pop() if len(words) > 1 and words[-1] in SUFFIXES else ""
        surname = words.pop().removeprefix("al ").removeprefix("el ")
        given = words[0] if words else ""
        return PersonName(_GIVEN_NAMES.get(given, given), tuple(words[1:]), surname, suffix)

    def fits(self, other: "PersonName") -> bool:
        """Whether both can name one person. A "Jr." is not his father."""
        initials = [[word[0] for word in name.middle] for name in (self, other)]
        return (
            (self.given, self.surname) == (other.given, other.surname)
            and self.suffix == other.suffix
            and (not all(initials) or initials[0] == initials[1])
        )


class Lexicon:
    def __init__(self, entries: Iterable[Known]) -> None:
        self.entries = {entry.id: entry for entry in entries}
        self.phrases: dict[str, Known] = {}  # exact spellings of what is not a person
        self.by_name: dict[tuple[str, str], list[tuple[PersonName, Known]]] = defaultdict(list)
        self.by_surname: dict[str, list[Known]] = defaultdict(list)
        self.officials = [entry for entry in self.entries.values() if entry.terms]
        for entry in sorted(self.entries.values(), key=lambda entry: -entry.fame):
            if entry.type != "person":
                for spelling in (entry.name, *entry.aliases):
                    self.phrases.setdefault(spelling, entry)
                continue
            for name in dict.fromkeys(map(PersonName.parse, (entry.name, *entry.aliases))):
                if name.given:
                    self.by_name[name.given, name.surname].append((name, entry))
            self.by_surname[PersonName.parse(entry.name).surname].append(entry)

    def people(self, name: PersonName) -> list[Known]:
        """Who goes by this full name: first those whose middle names bear it out, then the best known."""
        candidates = self.by_name.get((name.given, name.surname), [])
        candidates = sorted(candidates, key=lambda pair: not (name.middle and pair[0].middle))
        return list(dict.fromkeys(entry for spelling, entry in candidates if spelling.fits(name)))

    def holder(self, title: str, date: datetime.date) -> Known | None:
        return next((entry for entry in self.officials if entry.holds(title, date)), None)

    def save(self, path: Path) -> None:
        rows = [astuple(entry) for _, entry in sorted(self.entries.items())]
        path.write_bytes(gzip.compress(json.dumps(rows, ensure_ascii=False).encode(), mtime=0))


@cache
def shipped_lexicon() -> Lexicon:
    rows = json.loads(gzip.decompress(PATH.read_bytes()))
    return Lexicon(
        Known(identifier, kind, tuple(aliases), gender, party, fame, tuple(map(tuple, terms)))
        for identifier, kind, aliases, gender, party, fame, terms in rows
    )
