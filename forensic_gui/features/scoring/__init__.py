"""Running the comparison methods on a case's people."""
