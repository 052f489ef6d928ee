"""From a document to chunks, and from a chunk to facts."""
