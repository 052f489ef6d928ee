"""What a question may want done with its matches that retrieval does not do: see `Retrieval.unworked`."""

COUNT = "count"
COMPARISON = "comparison"
NEGATION = "negation"
YES_OR_NO = "yes or no"
FACTS = "facts"  # the edges themselves are the answer, and no one value is
