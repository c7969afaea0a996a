"""The manual. It is a package so that it ships in the wheel."""
