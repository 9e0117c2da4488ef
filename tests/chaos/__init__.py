"""Seeded traffic while AGW's processes are killed, and a checker that knows nothing of AGW's code."""
