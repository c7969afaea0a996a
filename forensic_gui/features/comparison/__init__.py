"""Ranking the suspects, with the cautions and likelihood ratio of each."""
