"""The programs that do an agent's thinking: one protocol, one adapter per type."""
