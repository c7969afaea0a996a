"""Corpora of other speakers, and the reference population that is chosen from one."""
