// What the model said in these articles, uncorrected. Parameters: keys.
MATCH ()-[s:STANCE]->() WHERE s.article IN $keys AND s.origin = 'model'
RETURN s.article AS key, s.sentence AS sentence, [s.source_name, s.polarity, s.target_name] AS stance
