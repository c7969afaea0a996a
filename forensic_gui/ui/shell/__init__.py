"""The main window, the case on show, and the menus that belong to no one feature."""
