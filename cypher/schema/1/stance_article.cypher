// An article's stances.
CREATE INDEX graphsvc_stance_article IF NOT EXISTS FOR ()-[s:STANCE]-() ON (s.article)
