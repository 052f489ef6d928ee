"""Keeps the trail true: what has changed since an answer, seals, verification and erasure."""

from wherefrom.audit.chain import seal_of
from wherefrom.audit.traces import verify_trace

__all__ = ["seal_of", "verify_trace"]
