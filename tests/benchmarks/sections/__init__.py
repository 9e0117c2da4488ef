"""Each module's `measure(stage)` starts what it needs, one system at a time, and returns its figures."""
