"""Live recording and the room check."""
