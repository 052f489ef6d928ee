"""Prompts, the client for chat servers, and the parsing of their replies."""
