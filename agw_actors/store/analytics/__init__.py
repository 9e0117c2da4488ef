"""Questions about history. They run beside the writer, and their answers go to the API as they are."""
