"""A channel: keeps the connection to a chat platform, and sends its share of the outbox."""
