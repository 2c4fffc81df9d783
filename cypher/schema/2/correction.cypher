// An article's corrections. Those that hold for all articles have '' there.
CREATE INDEX graphsvc_correction IF NOT EXISTS FOR (n:GraphsvcCorrection) ON (n.article)
