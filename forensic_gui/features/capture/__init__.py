"""Recording from a microphone, and checking the room."""
