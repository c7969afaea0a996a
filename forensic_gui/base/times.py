"""The name for a stretch of time. It is apart from `arrays`, which loads NumPy."""

Span = tuple[float, float]
"""A start and an end, in seconds."""
