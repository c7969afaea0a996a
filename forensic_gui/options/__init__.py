"""Settings, recording conditions and the other small values that users choose."""
