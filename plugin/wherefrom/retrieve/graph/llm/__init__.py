"""Has a language model fill in a Plan. It never writes SPARQL, and only the graph's own terms are taken."""
