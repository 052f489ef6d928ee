"""The local planner: grows plans word by word from a graph's own terms, and ranks them."""
