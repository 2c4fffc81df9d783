"""The busiest entity's neighbourhood in a generated graph of a million stances, whose entities follow Zipf's law."""

import datetime
from statistics import median

import numpy as np
from harness import command, report, scratch_server, timed

import graphsvc
from graphsvc.batching import batched
from graphsvc.store.database import Database

STANCES, EACH, STANCES_AN_ENTITY, OUTLETS, DAYS = 1_000_000, 20, 20, 100, 3650
FILL = """
UNWIND $rows AS row
CREATE (a:Article {key: 'default/' + row.id, id: row.id, collection: 'default', date: row.date, prediction: 'none',
  text: 'Evidence.', digest: row.id, presplit: false, parsed: true})
FOREACH (n IN range(0, size(row.stances) - 1) |
  CREATE (a)-[:HAS_SENTENCE]->(:Sentence {index: n, text: a.text, start: 0, end: size(a.text)}))
WITH a, row UNWIND row.stances AS s
MATCH (source:Entity {id: s[1]}), (target:Entity {id: s[2]})
CREATE (source)-[:STANCE {sentence: s[0], polarity: s[3], confidence: s[4], source_name: s[1], target_name: s[2],
  source: s[1], target: s[2], article: a.key, origin: 'model', model: 'none',
  collection: 'default', date: a.date, outlet: row.outlet}]->(target)
"""


def zipf(rng: np.random.Generator, size: int, shape: int | tuple[int, ...]) -> list:
    chances = 1 / np.arange(1, size + 1)
    return rng.choice(size, shape, p=chances / chances.sum()).tolist()


def fill(database: Database, stances: int = STANCES) -> None:
    rng, articles, entities = np.random.default_rng(0), stances // EACH, stances // STANCES_AN_ENTITY
    ends, outlets = zipf(rng, entities, (articles, EACH, 2)), zipf(rng, OUTLETS, articles)
    rows = (
        {
            "id": str(n),
            "outlet": f"Outlet {outlets[n]}",
            "date": datetime.date(2012, 1, 1) + datetime.timedelta(n * DAYS // articles),
            "stances": [
                [at, f"Person {s}", f"Person {t}", "POS" if rng.random() < 0.35 else "NEG", rng.random()]
                for at, (s, t) in enumerate(ends[n])
            ],
        }
        for n in range(articles)
    )
    with database.session() as session:
        session.run("UNWIND range(0, $n) AS n CREATE (:Entity {id: 'Person ' + n, name: 'Person ' + n})", n=entities)
        for batch in batched(rows, 500):
            session.run(FILL, rows=batch).consume()


def measure() -> None:
    year, rows = {"since": "2016-01-01", "until": "2016-12-31"}, []
    for name, filters in (
        ("a year of the largest outlet", year | {"outlet": "Outlet 0"}),
        ("a year", year),
        ("none", {}),
    ):
        for hops in (1, 2):
            seconds = [
                timed(graphsvc.neighbours, "Person 0", hops=hops, **filters)[0] for _ in range(7 if filters else 3)
            ]
            rows.append(
                {"filter": name, "hops": hops, "first, ms": 1000 * seconds[0], "median, ms": 1000 * median(seconds)}
            )
    (hub,) = graphsvc.query("RETURN COUNT { (:Entity {id: 'Person 0'})-[:STANCE]-() } AS stances")
    report(f"An entity with {hub['stances']:,} stances, with evidence, through Python", rows)
    seconds, _ = command(
        "neighbours", "Person 0", "--since", year["since"], "--until", year["until"], "--outlet", "Outlet 0"
    )
    report("The first row through the command line", [{"seconds": seconds}])


if __name__ == "__main__":
    with scratch_server() as (database, _):
        fill(database)
        measure()
