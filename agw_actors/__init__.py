"""The gateway: its rules, storage, adapters and actors."""
