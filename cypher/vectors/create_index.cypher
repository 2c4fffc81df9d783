// Index Wikipedia2Vec vectors for the `nearest` query. Parameters: dim.
CREATE VECTOR INDEX graphsvc_wikipedia2vec IF NOT EXISTS FOR (e:Entity) ON e.wikipedia2vec
OPTIONS {indexConfig: {
  `vector.dimensions`: $dim, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false
}}
