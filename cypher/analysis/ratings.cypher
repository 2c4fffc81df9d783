// The outlets' imported sides.
MATCH (o:Outlet) WHERE o.side IS NOT NULL
RETURN o.name AS outlet, o.side AS side ORDER BY o.rated
