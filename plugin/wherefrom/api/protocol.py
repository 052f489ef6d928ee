"""The values and errors that the API takes from, and gives to, a server in front of it."""

from wherefrom.browse.outline import SchemaOutline
from wherefrom.query.description import description
from wherefrom.query.errors import QueryError, RefusedError, TooLongError
from wherefrom.query.formats import FORMATS
from wherefrom.query.model import Query, QueryLimits, Result

__all__ = [
    "FORMATS",
    "Query",
    "QueryError",
    "QueryLimits",
    "RefusedError",
    "Result",
    "SchemaOutline",
    "TooLongError",
    "description",
]
