"""A whole project in one zip, and back. docs/archive.md describes the format and how it may change."""
