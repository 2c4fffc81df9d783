// One node for each word of a graph; the id is graph:name.
CREATE CONSTRAINT graphsvc_term IF NOT EXISTS FOR (n:Term) REQUIRE n.id IS UNIQUE
