"""An agent: runs the turns that the ledger has started, and watches its backend."""
