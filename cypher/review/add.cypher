// Record the corrections of one step. Parameters: step, rows.
UNWIND range(0, size($rows) - 1) AS place
CREATE (c:GraphsvcCorrection) SET c = $rows[place], c.step = $step, c.place = place, c.made = datetime()
