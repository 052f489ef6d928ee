"""Caches of what the store holds, for finding things quickly. Deleting one changes no result."""
