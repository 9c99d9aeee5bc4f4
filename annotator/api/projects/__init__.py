"""Views for projects, their schemes and their documents."""
