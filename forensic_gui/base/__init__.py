"""What every layer needs: errors, progress, settings, files and the cache."""
