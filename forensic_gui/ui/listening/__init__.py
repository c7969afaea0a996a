"""The Listen stage's own panels."""
