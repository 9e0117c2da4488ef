"""Starting Ray, and keeping the actors in step with the configuration."""
