"""The chat platforms: one protocol, one adapter per platform."""
