"""A whole installation as one zip, which restores on either database and in every later release."""
