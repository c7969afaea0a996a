"""The actions behind the menus, the toolbar and the shortcuts."""
