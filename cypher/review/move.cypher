// Hand some articles' corrections to their new version, or with no new key delete them. Parameters: keys, key.
MATCH (c:GraphsvcCorrection) WHERE c.article IN $keys
SET c.article = $key
WITH c WHERE $key IS NULL
DELETE c
