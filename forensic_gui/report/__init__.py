"""Documents, their figures, and typesetting them as PDF. It knows nothing of cases."""
