"""Walks graphs that stay where they are: at an endpoint, or in a store that an application opened."""
