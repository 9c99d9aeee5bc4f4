"""The records of projects, their schemes and their documents."""
