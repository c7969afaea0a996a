"""File formats: where their audio lies, and how it is decoded."""
