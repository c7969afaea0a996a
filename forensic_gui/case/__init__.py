"""The stored case: evidence, regions, settings, results and the audit log."""
