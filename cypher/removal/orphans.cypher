// Delete those of these entities and outlets that nothing but an article spoke of. Parameters: touched (element ids).
MATCH (n) WHERE elementId(n) IN $touched AND NOT EXISTS { (n)-[:!MAY_NAME]-() }
  AND n.aliases IS NULL AND n.side IS NULL AND none(key IN keys(n) WHERE key STARTS WITH 'frozen_')
DETACH DELETE n
