"""Recording live: a single take, the guided sitting and the room check."""
