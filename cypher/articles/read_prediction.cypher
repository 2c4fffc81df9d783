// What a model found in an article, if it was this model at this threshold. Parameters: key, mark.
MATCH (a:Article {key: $key, prediction: $mark})-[:LEANS]->(l {origin: 'model'})
RETURN properties(l) AS leaning,
  COLLECT { MATCH (a)-[:HAS_NODE]->(n:EntityNode) RETURN [n.name, n.main, n.sentiment] ORDER BY n.index } AS views,
  COLLECT {
    MATCH ()-[s:STANCE {article: $key}]->() WHERE s.origin = 'model'
    RETURN [s.sentence, s.source_name, s.polarity, s.target_name, s.confidence]
  } AS stances
