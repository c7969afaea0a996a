"""The population library, and the part of a form that chooses a corpus."""
