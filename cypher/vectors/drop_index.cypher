// Drop the Wikipedia2Vec index, whose dimension is fixed, before other vectors replace the stored ones.
DROP INDEX graphsvc_wikipedia2vec IF EXISTS
