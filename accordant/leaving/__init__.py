"""Deleting an account. It is in this package because a name is stored by many of the others."""
