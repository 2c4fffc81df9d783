// Link each word of a partisan graph to every entity that has it as its name or an alias.
MATCH (e:Entity) WHERE e.aliases IS NOT NULL OR NOT e.name CONTAINS ' '
UNWIND [e.name] + coalesce(e.aliases, []) AS name
MATCH (t:Term {name: toLower(name)})
WITH DISTINCT t, e
CALL (t, e) { MERGE (t)-[:MAY_NAME]->(e) } IN TRANSACTIONS OF 10000 ROWS
