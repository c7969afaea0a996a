"""What a recording holds, and whether it is fit to be compared."""
