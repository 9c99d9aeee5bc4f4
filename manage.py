#!/usr/bin/env python
"""Django's entry point. The installed command `suture` is the same program."""

from webapp.cli import main

if __name__ == "__main__":
    main()
