"""Users' own SPARQL. The worker process imports this package, so it imports nothing itself."""
