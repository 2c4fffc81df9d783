// One node for each knowledge graph.
CREATE CONSTRAINT graphsvc_graph IF NOT EXISTS FOR (n:Graph) REQUIRE n.name IS UNIQUE
