"""Signing in through an OpenID Connect provider. docs/accounts.md describes it for those who run it."""
