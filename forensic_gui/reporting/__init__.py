"""The report of a case, assembled from the features' sections."""
