"""Stored times that survive a clock being set, and machines whose clocks differ.

Signs of life are stamped with the database's `Now()`, so that all machines share one clock. That
one may still be set back, so a stamp far in the future is as stale as one far in the past.
"""

from datetime import timedelta

from django.db.models import Q
from django.db.models.functions import Now


def recent(field: str, span: timedelta) -> Q:
    """Match the rows whose `field` is within `span` of now, on either side."""
    return Q(**{f"{field}__gt": Now() - span, f"{field}__lt": Now() + span})
