// Repeat the ids of each stance's ends on the edge, for the indexes.
MATCH (source)-[s:STANCE]->(target) WHERE s.article IS NOT NULL AND s.source IS NULL AND (source:Entity OR source:Local)
CALL (source, s, target) { SET s.source = source.id, s.target = target.id } IN TRANSACTIONS OF 10000 ROWS
