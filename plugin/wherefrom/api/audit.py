"""Verifying and erasing."""

from wherefrom.api.base import Base


class Audit(Base):
    pass
