"""Suture's domain, one sub-package per feature."""
