"""The manual in docs/, served by the application, so that it needs no network and matches the version."""
