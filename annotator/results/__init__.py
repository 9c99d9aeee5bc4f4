"""Counting the findings: the table, its sentences, and its files."""
