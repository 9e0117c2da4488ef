"""The DuckDB file: its migrations, tables and queries."""
