"""Values and rules as plain functions. No I/O, no clock, no Ray."""
