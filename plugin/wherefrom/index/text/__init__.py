"""The index of a collection's text: its words, names, vectors and structure."""
