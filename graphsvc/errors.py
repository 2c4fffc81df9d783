"""Errors that a user can act on. Each message shows the value, the likely cause and the way out."""


class GraphsvcError(Exception):
    """The root of every error that graphsvc raises on purpose."""


class InputError(GraphsvcError):
    """A file, a name or an option cannot be used as given."""


class NotFoundError(InputError):
    """The database holds no entity, article or collection of that name."""


class DatabaseError(GraphsvcError):
    """Neo4j cannot be started or reached, or refused a request."""


class DownloadError(GraphsvcError):
    """A download failed or does not match its checksum."""
