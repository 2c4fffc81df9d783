// One node for each referent that means something only in its article.
CREATE CONSTRAINT graphsvc_local IF NOT EXISTS FOR (n:Local) REQUIRE n.id IS UNIQUE
