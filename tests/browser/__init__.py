"""The page, in Chromium, against a real `agw up`."""
