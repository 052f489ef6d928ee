"""Reads a store for someone who is looking through it: lists, passages, changes and a graph's schema."""
