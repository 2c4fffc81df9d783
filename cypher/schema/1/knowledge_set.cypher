// One node for each frozen set of knowledge.
CREATE CONSTRAINT graphsvc_knowledge_set IF NOT EXISTS FOR (n:KnowledgeSet) REQUIRE n.fingerprint IS UNIQUE
