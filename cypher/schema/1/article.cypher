// The key joins collection and id, so a user's ids count only within a collection.
CREATE CONSTRAINT graphsvc_article IF NOT EXISTS FOR (n:Article) REQUIRE n.key IS UNIQUE
