"""A recording on screen: waveform, segments, regions and the neighbour distances."""
