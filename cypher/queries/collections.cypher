// Each collection with its count of articles, and how many of them have predictions and labels.
MATCH (a:Article)
RETURN a.collection AS collection, count(*) AS articles, count(a.prediction) AS predicted, count(a.labelled) AS labelled
ORDER BY collection
