// Whether any article of these collections has a prediction. Parameters: collections.
RETURN EXISTS { MATCH (a:Article) WHERE a.collection IN $collections AND a.prediction IS NOT NULL } AS found
