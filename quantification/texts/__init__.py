"""The texts to learn from and to estimate, as files and documents give them. Needs no database."""
