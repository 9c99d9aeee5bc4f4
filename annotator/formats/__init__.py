"""Readers and writers of files. Free of Django."""
