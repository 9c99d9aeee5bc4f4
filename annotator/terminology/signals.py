"""What the packages above this one may listen for."""

from django.dispatch import Signal

# Sent with `terminology` once a release's file is in place, before its transaction commits.
release_loaded = Signal()
