"""What the demo synthesises when it is asked: a reference population, and controls."""
