"""Label files: TextGrids, ELAN, subtitles, RTTM, Audacity labels and tables."""
