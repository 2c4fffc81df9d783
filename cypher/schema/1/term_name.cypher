// Terms by word, to link them to entities.
CREATE INDEX graphsvc_term_name IF NOT EXISTS FOR (n:Term) ON (n.name)
