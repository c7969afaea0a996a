"""Separating speakers."""
