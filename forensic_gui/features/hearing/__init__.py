"""Hearing better: the listening chain and its copies. Nothing here reaches an analysis."""
