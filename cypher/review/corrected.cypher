// Each article's sentences that were corrected, with the stances that the user gave and whether others stand there.
// Parameters: collection.
MATCH (a:Article {collection: $collection}) WHERE EXISTS { (:GraphsvcCorrection {article: a.key}) }
MATCH ()-[s:STANCE {article: a.key}]->() WHERE s.origin <> 'label'
WITH a, s.sentence AS sentence, count(s.superseded) AS rejected, count(*) AS all,
  collect(CASE s.origin WHEN 'correction' THEN [s.sentence, s.source_name, s.polarity, s.target_name] END) AS given
WHERE size(given) > 0 OR rejected = all
WITH a, sentence, given ORDER BY sentence
RETURN a.key AS key, collect(sentence) AS sentences, reduce(all = [], some IN collect(given) | all + some) AS stances
ORDER BY key
