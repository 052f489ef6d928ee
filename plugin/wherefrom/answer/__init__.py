"""Writes the answer from the selected edges alone."""
