"""Label files: Praat TextGrids, Audacity labels and CSV."""
