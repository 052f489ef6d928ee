"""Answering from graphs that are kept elsewhere."""

from wherefrom.api.base import Base


class Attach(Base):
    pass
