"""The ways in which a user's query is refused or stopped."""

from wherefrom.errors import WherefromError


class QueryError(WherefromError):
    """The query is not valid SPARQL, or calls a function that does not exist."""

    kind = "invalid-query"
    place: tuple[int, int] | None = None  # the line and column of the mistake, from 1


class RefusedError(QueryError):
    """The query would write, or reach another host."""

    kind = "refused"


class FormatError(QueryError):
    """None of the formats asked for can hold the result."""

    kind = "not-acceptable"


class TooLongError(QueryError):
    """The query's text, or a request's body, is past its limit."""

    kind = "too-long"


class TooCostlyError(QueryError):
    """The result or the memory is past its limit, or the engine crashed."""

    kind = "too-costly"


class TooSlowError(QueryError):
    kind = "timeout"


class NeedsCopyError(QueryError):
    """A remote store cannot be trusted to run the query, so it must run on a copy. Users never see this."""

    kind = "needs-copy"


BY_KIND = {error.kind: error for error in QueryError.__subclasses__()} | {QueryError.kind: QueryError}
