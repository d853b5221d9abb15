#!/usr/bin/env python
"""`python manage.py X` is the same as `accordant X`."""

from accordant.cli import main

if __name__ == "__main__":
    main()
