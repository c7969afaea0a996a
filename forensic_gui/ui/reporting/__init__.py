"""Making and verifying reports."""
