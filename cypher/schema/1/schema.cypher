// One version marker.
CREATE CONSTRAINT graphsvc_schema IF NOT EXISTS FOR (n:GraphsvcSchema) REQUIRE n.id IS UNIQUE
