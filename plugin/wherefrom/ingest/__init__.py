"""Writes documents and RDF files into a collection, one whole version at a time."""
