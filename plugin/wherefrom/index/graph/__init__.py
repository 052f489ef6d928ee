"""The index of a collection's graphs: names, outlines of nodes, and which terms go together."""
