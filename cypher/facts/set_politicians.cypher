// Record what the politicians' files know, dated terms included. Parameters: graph, people.
UNWIND $people AS person
MATCH (e:Entity {id: person.id})
SET e.type = 'person',
    e.gender = coalesce(person.gender, e.gender),
    e.nominate = coalesce(person.nominate, e.nominate),
    e.last_in_congress = coalesce(person.last_year, e.last_in_congress)
WITH e, person
UNWIND person.terms AS term
MATCH (office:Entity {id: term.office})
MERGE (e)-[served:SERVED {graph: $graph, start: date(term.start)}]->(office)
SET served.end = date(term.end), served.party = term.party, served.state = term.state
