// One node for each referent.
CREATE CONSTRAINT graphsvc_entity IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE
