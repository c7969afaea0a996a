"""Neural model files: their pins, fetching and installing them, and running them."""
