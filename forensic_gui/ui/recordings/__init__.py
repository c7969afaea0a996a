"""The Recordings stage: every exhibit in one table, with its entries, quality and format."""
