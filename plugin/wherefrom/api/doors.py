"""SPARQL for users, in process and over HTTP."""

from wherefrom.api.base import Base


class Doors(Base):
    pass
