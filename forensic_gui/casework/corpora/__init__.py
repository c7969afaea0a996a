"""Folders of speakers: reading them, and making one."""
