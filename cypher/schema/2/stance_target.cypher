// An entity's stances by date, without reading all of a hub's.
CREATE INDEX graphsvc_stance_target IF NOT EXISTS FOR ()-[s:STANCE]-() ON (s.target, s.date)
