// Add aliases to stored entities, keeping each list sorted and distinct. Parameters: rows of [id, aliases].
UNWIND $rows AS row
MATCH (e:Entity {id: row[0]})
SET e.aliases = COLLECT {
  UNWIND coalesce(e.aliases, []) + row[1] AS alias
  WITH DISTINCT alias WHERE alias <> e.name
  RETURN alias ORDER BY alias
}
