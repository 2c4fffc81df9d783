"""Run a user's Cypher so that it can only read, for a limited time and a limited number of rows.

A read session is not enough: GDS's export, drop and mutate, `LOAD CSV` and `TERMINATE TRANSACTIONS` all run in one.
The query's plan names each of them, so the plan is checked first.
"""

import logging
import re
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from itertools import islice
from typing import Any

import neo4j
from neo4j.exceptions import ClientError

from graphsvc.errors import GraphsvcError, InputError
from graphsvc.store.database import Database, Row

log = logging.getLogger(__name__)
GRACE_SECONDS = 2
_REFUSED_OPERATORS = re.compile(r"LoadCSV|Terminate|TransactionApply|TransactionForeach")
# Functions without a dot are Cypher's own. Every procedure, and every function with a dot, must be listed here.
_ALLOWED = re.compile(
    r"db\.(?:labels|relationshipTypes|propertyKeys|schema\.\w+|index\.(?:vector|fulltext)\.query\w+)|dbms\.components"
    r"|(?:date|datetime|localdatetime|time|localtime|duration|point|vector\.similarity|gds\.similarity)\.\w+|gds\.version",
    re.IGNORECASE,
)
_CALLED = re.compile(r"(?<![\w.])(?:(\w+(?:\.\w+)+)|CALL (\w+))\(")


def read_only(database: Database, cypher: str, parameters: Mapping[str, Any], limit: int, seconds: float) -> list[Row]:
    if limit < 1 or seconds <= 0:
        raise InputError("--limit and --timeout must be above 0.")
    outcome: Future[list[Row]] = Future()

    def work() -> None:
        try:
            outcome.set_result(_run(database, cypher, dict(parameters), limit, seconds))
        except BaseException as error:
            outcome.set_exception(error)

    # Neo4j's own timeout does not end one long expression, so this side stops waiting too.
    threading.Thread(target=work, daemon=True).start()
    try:
        rows = outcome.result(min(seconds + GRACE_SECONDS, threading.TIMEOUT_MAX))
    except TimeoutError:
        raise _too_long(seconds) from None
    if len(rows) > limit:
        log.warning("Cut at %s rows. Raise --limit for more.", f"{limit:,}")
    return rows[:limit]


def _too_long(seconds: float) -> GraphsvcError:
    return InputError(f"The query ran for over {seconds:g} s and was given up. Narrow it, or raise --timeout.")


def _run(database: Database, cypher: str, parameters: dict[str, Any], limit: int, seconds: float) -> list[Row]:
    with database.session(default_access_mode=neo4j.READ_ACCESS) as session:
        transaction = session.begin_transaction(timeout=seconds)
        try:
            _check(transaction.run(f"EXPLAIN {cypher}", parameters).consume())
            records = islice(transaction.run(cypher, parameters), limit + 1)
            return [{key: _plain(value) for key, value in record.items()} for record in records]
        except ClientError as error:
            if "TimedOut" in (error.code or ""):
                raise _too_long(seconds) from error
            raise
        finally:
            transaction.close()


def _check(summary: neo4j.ResultSummary) -> None:
    if summary.query_type != "r" or summary.plan is None:
        raise InputError("`query` only reads the graph, and this would write to it or administer the server.")
    for step in _steps(summary.plan):
        operator, details = step["operatorType"], step["args"].get("Details", "").replace("`", "")
        details = f"CALL {details}" if operator.startswith("ProcedureCall") else details
        called = (match[1] or match[2] for match in _CALLED.finditer(details))
        refused = next((name for name in called if not _ALLOWED.fullmatch(name)), None)
        if refused or _REFUSED_OPERATORS.match(operator) or "LOAD CSV" in details:
            what = refused or operator.partition("@")[0]
            raise InputError(f"`query` only reads the graph, so {what} is not allowed. Use Neo4j's own tools for it.")


def _steps(plan: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    yield plan
    for child in plan.get("children", ()):
        yield from _steps(child)


def _plain(value: Any) -> Any:
    """The value in JSON's types. A node or a relationship is its properties, less the frozen vectors."""
    if isinstance(value, neo4j.graph.Path):
        steps = (part for pair in zip(value.relationships, value.nodes[1:], strict=True) for part in pair)
        return _plain([value.start_node, *steps])
    if isinstance(value, dict | neo4j.graph.Entity):
        return {key: _plain(item) for key, item in value.items() if not isinstance(item, bytes)}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, float) and value - value != 0:  # JSON has neither NaN nor infinity
        return str(value)
    return value if value is None or isinstance(value, str | int | float) else str(value)
