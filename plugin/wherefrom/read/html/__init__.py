"""HTML, as a browser shows it."""

from wherefrom.read.html.page import html_blocks, read_html

__all__ = ["html_blocks", "read_html"]
