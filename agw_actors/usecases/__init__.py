"""What AGW does, as functions that the ledger runs inside a transaction."""
