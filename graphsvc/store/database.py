"""The connection to Neo4j: the user's own server if `NEO4J_URI` is set, else the one that graphsvc runs."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import neo4j
from neo4j import exceptions

from graphsvc.cypher import statement
from graphsvc.errors import DatabaseError
from graphsvc.server import process

T = TypeVar("T")
Row = dict[str, Any]
Transaction = neo4j.ManagedTransaction


def run(transaction: Transaction, name: str, /, **parameters: Any) -> list[neo4j.Record]:
    """Run a statement from cypher/ inside a transaction."""
    return list(transaction.run(statement(name), parameters))


@dataclass(frozen=True)
class Login:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str = "neo4j"


class Database:
    """A driver whose failures surface as `DatabaseError`. Safe to share between threads."""

    def __init__(self, login: Login) -> None:
        self.login, self.uri, self.name = login, login.uri, login.database
        with self._explained():
            self.driver = neo4j.GraphDatabase.driver(
                login.uri,
                auth=(login.username, login.password),
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                connection_timeout=10,
                max_transaction_retry_time=20,
                initial_retry_delay=0.05,  # a deadlock is over at once
            )
            self.driver.verify_connectivity()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.driver.close()

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        with self._explained(), self.driver.session(database=self.name, **options) as session:
            yield session

    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one transaction, again if Neo4j picks it to break a deadlock."""
        with self.session() as session:
            return session.execute_write(work)

    def write(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        return self.transact(lambda transaction: run(transaction, name, **parameters))

    def stream(self, name: str, /, **parameters: Any) -> Iterator[neo4j.Record]:
        """Rows as they arrive. This is also the way to run a statement that commits in batches of its own."""
        with self.session() as session:
            yield from session.run(statement(name), parameters)

    def read(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        return list(self.stream(name, **parameters))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError as error:
            raise DatabaseError(f"{self.uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD.") from error
        except exceptions.ConfigurationError as error:
            raise DatabaseError(f"NEO4J_URI is {self.uri!r}; it should look like bolt://localhost:7687.") from error
        except exceptions.DriverError as error:
            raise DatabaseError(
                f"Cannot reach Neo4j at {self.uri}. Check that it is running (`graphsvc db status`) and try again."
            ) from error
        except exceptions.Neo4jError as error:
            if "No space left" in (error.message or "") or "critical error" in (error.message or ""):
                raise DatabaseError(
                    "Neo4j cannot write, most likely because its disk is full. Free some space, restart it "
                    "(`graphsvc db stop`) and run this again; what was saved is whole."
                ) from error
            raise DatabaseError(f"Neo4j refused the request: {(error.message or '').splitlines()[0]}") from error


def own_server() -> Database:
    """The user's own server, which `NEO4J_URI` names."""
    login = os.environ.get("NEO4J_USERNAME") or "neo4j", os.environ.get("NEO4J_PASSWORD", "")
    return Database(Login(os.environ["NEO4J_URI"], *login, os.environ.get("NEO4J_DATABASE") or "neo4j"))


def connect(login: Login | None = None) -> Database:
    """Open the database, starting the server and creating the schema if need be."""
    from graphsvc.store import schema

    if login:
        database = Database(login)
    elif os.environ.get("NEO4J_URI"):
        database = own_server()
    else:
        server = process.start()
        database = Database(Login(server.uri, "neo4j", server.password))
    try:
        schema.ensure(database)
    except BaseException:
        database.close()
        raise
    return database
