"""The shells that give the ledger, each agent and each channel a process."""
