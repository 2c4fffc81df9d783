// One current set of vectors for each graph and method.
CREATE CONSTRAINT graphsvc_vector_set IF NOT EXISTS FOR (n:VectorSet) REQUIRE n.property IS UNIQUE
