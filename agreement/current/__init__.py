"""Keeping each round's figures current without anybody asking, and saying how far that has come."""
