// Store outlets' sides. Parameters: rows as [outlet, side].
UNWIND $rows AS row
MERGE (o:Outlet {name: row[0]}) SET o.side = row[1], o.rated = datetime()
