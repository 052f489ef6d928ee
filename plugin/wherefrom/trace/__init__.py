"""A question's trail as PROV-O: written step by step, and read back."""
