"""Suture's database backend for SQLite."""
