// An article's predicted leaning and the stances that stand in it. Parameters: key.
MATCH (a:Article {key: $key})
RETURN head([(a)-[:LEANS]->(l {origin: 'model'}) | properties(l)]) AS leaning,
  COLLECT { MATCH (a)-[:HAS_NODE]->(n:EntityNode) RETURN [n.name, n.main, n.sentiment] ORDER BY n.index } AS views,
  COLLECT {
    MATCH (x)-[s:STANCE {article: $key}]->(y)
    WHERE s.superseded IS NULL AND (s.origin <> 'label' OR a.prediction IS NULL)
    RETURN {sentence: s.sentence, source: x.name, polarity: s.polarity, target: y.name, confidence: s.confidence,
      origin: s.origin, source_id: CASE WHEN x:Entity THEN x.id END, target_id: CASE WHEN y:Entity THEN y.id END}
    ORDER BY s.sentence, s.confidence DESC, x.name, y.name
  } AS stances
