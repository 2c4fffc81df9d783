"""Short invented passages that teach the grammar of stance: passives, negation, quotations, pronouns and silence.

Their parties are drawn at random, so only the sentence can tell who is for or against whom.
"""

import random
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from graphsvc.annotation.annotator import build_document
from graphsvc.annotation.lexicon import Known, shipped_lexicon
from graphsvc.annotation.parser import parse
from graphsvc.article import POLARITIES, Article, Stance
from graphsvc.document import Document
from graphsvc.e2e.alignment import align
from graphsvc.names import AUTHOR, SOMEONE

PRONOUNS = {"male": ("he", "him", "his"), "female": ("she", "her", "her"), None: ("it", "it", "its")}
PROMINENT = 150  # politicians; most draws are from these, where the model's prior is strongest


@cache
def _grammar() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _politicians() -> list[Known]:
    people = (entry for entry in shipped_lexicon().entries.values() if entry.party and entry.gender)
    return sorted(people, key=lambda entry: -entry.fame)


def constructions(count: int, rng: random.Random) -> list[tuple[Document, list[Stance]]]:
    """Up to `count` passages. One in which the linker misses a party is left out."""
    drawn = [_passage(rng) for _ in range(count)]
    articles = [Article(text) for text, _ in drawn]
    documents = map(build_document, articles, parse(articles))
    return [(d, stances) for d, (_, stances) in zip(documents, drawn, strict=True) if _is_linked(d, stances)]


def _is_linked(document: Document, stances: list[Stance]) -> bool:
    return all(
        number < len(document.sentences)
        and item.target is not None
        and (item.source is not None or item.stance.source in (AUTHOR, SOMEONE))
        for number, items in align(document, stances).items()
        for item in items
    )


def _passage(rng: random.Random) -> tuple[str, list[Stance]]:
    frame, *rules = rng.choice(_grammar()["frames"])
    side = rng.randrange(2)
    names = {"A": AUTHOR, "O": SOMEONE}
    slots = {}
    for role in "STUX":
        title, names[role], gender = _party(rng, person=f"_{role}}}" in frame)
        slots[role] = title + names[role]
        slots |= {f"{case}_{role}": word for case, word in zip(("he", "him", "his"), PRONOUNS[gender], strict=True)}
    slots["P"] = names["P"] = _word("policy", side, rng)
    if rng.random() < 0.4:
        slots["X"] = names["X"] = _word("policy", side, rng)
    if len({names[role] for role in "STUX"}) < 4:
        return _passage(rng)
    text = re.sub(r"{(~?)(\w+)}", lambda slot: slots.get(slot[2]) or _word(slot[2], side ^ bool(slot[1]), rng), frame)
    text = re.sub(r'(?:^"?|(?<!Gov)(?<!Rep)\. "?|, "(?=\w))[a-z]', lambda start: start[0].upper(), text)
    sides = {"=": side, "~": 1 - side, "+": 0, "-": 1}
    return text, [
        Stance(
            int(number), names[source].removeprefix("the "), POLARITIES[sides[sign]], names[target].removeprefix("the ")
        )
        for number, source, sign, target in map(str.split, rules)
    ]


def _word(slot: str, side: int, rng: random.Random) -> str:
    choices: str = _grammar()["plain"].get(slot) or _grammar()["sided"][slot][side]
    word = rng.choice(choices.split("|"))
    return f" {word.strip()}" if slot == "tail" and word else word


def _party(rng: random.Random, person: bool) -> tuple[str, str, str | None]:
    """A title, a name and a gender."""
    kind = rng.random()
    if kind < 0.15 and not person:
        return "", _word("body", 0, rng), None
    if kind < 0.45:
        gender = rng.choice(("male", "female"))
        return _word("title", 0, rng), f"{_word(gender, 0, rng)} {_word('surname', 0, rng)}", gender
    known = rng.choice(_politicians()[: rng.choice((PROMINENT // 10, PROMINENT, None))])
    return "", known.name, known.gender
