"""The report of a case: what goes into it, and making it."""
