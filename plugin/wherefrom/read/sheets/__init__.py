"""Spreadsheets, with each cell as it is displayed, and one part a row."""
