"""The call behind `graphsvc query`. A named query is a file in cypher/queries whose header lists its parameters."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from graphsvc.choices import PERIODS
from graphsvc.cypher import names_in, statement
from graphsvc.errors import InputError
from graphsvc.queries.guard import read_only
from graphsvc.queries.lookup import choose_collections, find_corrected, find_entity
from graphsvc.queries.selection import FILTERS, Selection
from graphsvc.store.database import Database, Row, connect

ROW_LIMIT, SECONDS = 10_000, 30.0
_PARAMETER = re.compile(r"^// \$(\w+)(?: = ([^:]+))?:", re.MULTILINE)


@dataclass(frozen=True)
class NamedQuery:
    name: str

    @property
    def cypher(self) -> str:
        return statement(f"queries/{self.name}")

    @property
    def is_filtered(self) -> bool:
        return f"// {', '.join(f'${name}' for name in FILTERS)}:" in self.cypher

    @property
    def parameters(self) -> list[str]:
        return [name for name, _ in _PARAMETER.findall(self.cypher)] + list(FILTERS if self.is_filtered else ())

    @property
    def defaults(self) -> Row:
        return {name: json.loads(default) for name, default in _PARAMETER.findall(self.cypher) if default}

    def arguments(self, database: Database, given: Mapping[str, Any], collections: Sequence[str]) -> Row:
        """The parameters as Cypher wants them: names resolved, dates in ISO form, numbers as numbers."""
        values = self.defaults | {key: value for key, value in given.items() if value is not None}
        typed = [name for name in self.parameters if name != "collections"]
        if wrong := sorted(set(values) - set(typed)) + sorted(set(typed) - set(values) - set(FILTERS)):
            how = "needs" if wrong[0] in typed else "does not take"
            hint = "Use --collection." if "collection" in wrong[0] else f"Its parameters: {', '.join(typed) or 'none'}."
            raise InputError(f"The query {self.name} {how} --param {wrong[0]}=... {hint}")
        filters = {name: values.pop(name) for name in FILTERS if name in values}
        for key, value in values.items():
            if isinstance(self.defaults.get(key), int):
                if not re.fullmatch(r"[0-9]{1,9}", str(value)):
                    raise InputError(f"{key} is {value!r}; it must be a whole number.")
                values[key] = int(value)
            elif key == "period" and value not in PERIODS:
                raise InputError(f"period is {value!r}. Choose from {', '.join(PERIODS)}.")
            elif value is not None:
                values[key] = str(value)
        if self.is_filtered:
            values |= Selection(collections, **filters).parameters(
                database, "all" if self.name == "neighbours" else None
            )
        elif "collections" in self.parameters:
            values["collections"] = choose_collections(database, collections)
        for key in ("entity", "other"):
            if key in values and not (self.name == "partisan" and _is_word(database, values[key])):
                find = find_corrected if self.is_filtered else find_entity
                values[key] = find(database, values[key], values.get("collections", ()))
        return values


def _is_word(database: Database, text: str) -> bool:
    return database.read("names/term", word=text.lower())[0]["found"]


def named_queries() -> list[Row]:
    queries = map(NamedQuery, names_in("queries"))
    return [{"name": q.name, "parameters": q.parameters, "gives": q.cypher.splitlines()[0][3:]} for q in queries]


def query(
    text: str,
    parameters: Mapping[str, Any] | None = None,
    *,
    collections: Sequence[str] = (),
    limit: int = ROW_LIMIT,
    timeout: float = SECONDS,
) -> list[Row]:
    """Run a named query or read-only Cypher. Past `limit` rows the result is cut, with a warning."""
    names, parameters = names_in("queries"), parameters or {}
    if re.fullmatch(r"\s*[\w-]*\s*", text) and text not in names:
        raise InputError(f"No query is named {text!r}. Choose from {', '.join(names)}, or give Cypher.")
    if collections and (text not in names or "collections" not in NamedQuery(text).parameters):
        raise InputError("--collection applies only to the named queries that take `collections`.")
    with connect() as database:
        if text in names:
            named = NamedQuery(text)
            text, parameters = named.cypher, named.arguments(database, parameters, collections)
        return read_only(database, text, parameters, limit, timeout)
