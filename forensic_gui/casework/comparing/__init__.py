"""Ranking suspects: the comparison, its cautions, and whether it holds."""
