"""Runs models: the encoders on this machine, and the client of a chat server."""
