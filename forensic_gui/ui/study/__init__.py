"""The variability study."""
