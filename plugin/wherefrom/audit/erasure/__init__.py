"""`forget`: plans what must go, redacts the traces that repeat it, and erases it."""
