"""Characters, words, sentences and names."""
