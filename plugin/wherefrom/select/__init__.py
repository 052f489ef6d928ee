"""Chooses, with a reason for each, the edges that the answer may use."""
