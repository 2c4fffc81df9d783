// Delete the corrections that name one of these, or quote a blanked sentence. Parameters: names, key, sentences (texts).
MATCH (c:GraphsvcCorrection)
WHERE any(name IN [c.old, c.new] + coalesce(c.wrong, []) + coalesce(c.right, []) WHERE name IN $names)
  OR (c.article = $key AND c.text IN $sentences)
DELETE c
