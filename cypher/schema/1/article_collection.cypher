// Articles by collection.
CREATE INDEX graphsvc_article_collection IF NOT EXISTS FOR (n:Article) ON (n.collection)
