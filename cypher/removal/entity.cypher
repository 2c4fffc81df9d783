// An entity's names, and how much hangs on it. Parameters: id.
MATCH (e:Entity {id: $id})
RETURN [e.name] + coalesce(e.aliases, []) AS names, e.type AS type, COUNT { (e)-[:STANCE]-() } AS stances,
  COUNT { (e)-[:FACT|SERVED]-() } AS facts
