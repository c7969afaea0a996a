"""What any program needs: errors, progress, threads, files and the cache."""
