"""Storing what the readers of files yield, and reporting on it."""
