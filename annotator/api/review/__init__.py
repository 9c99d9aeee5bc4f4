"""Views for agreement and adjudication."""
