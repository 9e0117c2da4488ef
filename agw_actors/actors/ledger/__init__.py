"""The ledger: the only user of the DuckDB file, and the source of the feed."""
