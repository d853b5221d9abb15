"""Signing in through an OpenID Connect provider. See docs/access.md."""
