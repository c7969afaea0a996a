"""What the workstation does. Each package imports only those before it in `pyproject.toml`."""
