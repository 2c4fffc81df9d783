"""The user's merges, renames and splits, as a function from the linker's name to the right one."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from graphsvc.article import EntityLabel, in_order
from graphsvc.document import Entity
from graphsvc.names import display_name
from graphsvc.prediction import Prediction
from graphsvc.store.database import Database


class Names:
    """Rules apply in the order made, so a later one can act on an earlier one's result and none can loop."""

    def __init__(self, corrections: Iterable[Mapping[str, Any]]) -> None:
        self.rules: dict[str, list[tuple[int, str, str]]] = defaultdict(list)
        for correction in corrections:
            if "old" in correction:
                self.rules[correction["old"]].append((correction["step"], correction["article"], correction["new"]))

    def resolve(self, name: str, key: str = "", after: int = 0) -> str:
        """What `name` is in the article `key`, by the rules of later steps than `after`."""
        while True:
            rules = self.rules.get(name, [])
            later = rules[bisect_right(rules, after, key=lambda rule: rule[0]) :]
            if not (rule := next((rule for rule in later if rule[1] in ("", key)), None)):
                return name
            after, _, name = rule

    def leading_to(self, name: str) -> set[str]:
        return {old for old in self.rules if old != name and self.resolve(old) == name}

    def renamed(self, prediction: Prediction, key: str) -> Prediction:
        """Entities that became one keep their nodes, under one name. Of stances that became one, the surest stays."""

        def corrected(entity: Entity) -> Entity:
            new = self.resolve(old := entity.id or entity.name, key)
            return entity if new == old or entity.type == "phrase" else replace(entity, id=new, name=display_name(new))

        document = prediction.document
        entities = tuple(map(corrected, document.entities))
        name = {old.name: new.name for old, new in zip(document.entities, entities, strict=True) if old != new}
        stances = [
            replace(s, source=name.get(s.source, s.source), target=name.get(s.target, s.target))
            for s in prediction.stances
        ]
        kept = {(s.sentence, s.source, s.target): s for s in reversed(stances) if s.source != s.target}
        views = [EntityLabel(name.get(view.name, view.name), view.main, view.sentiment) for view in prediction.entities]
        return replace(
            prediction,
            document=replace(document, entities=entities),
            stances=tuple(in_order(kept.values())),
            entities=tuple(views),
        )


def read_names(database: Database, keys: Sequence[str] | None = None) -> Names:
    """The rules that hold everywhere and in the articles `keys`, or with no `keys` in any article."""
    rows = database.stream("review/log") if keys is None else database.stream("review/read", keys=keys)
    return Names(row["correction"] for row in rows)
