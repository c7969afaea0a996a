"""Checking a whole case, and handing it to the other side."""
