"""The Python API, which `forensic_gui` itself offers."""
