"""Keeps the trail true: what has changed since an answer, seals, verification and erasure."""
