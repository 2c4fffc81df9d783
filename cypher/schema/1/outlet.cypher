// One node for each outlet.
CREATE CONSTRAINT graphsvc_outlet IF NOT EXISTS FOR (n:Outlet) REQUIRE n.name IS UNIQUE
