"""Reads what a collection holds: its versions, chunks, edges and labels."""
