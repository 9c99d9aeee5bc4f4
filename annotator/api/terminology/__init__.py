"""Views for terminologies."""
