"""Suggesting attributes and links. Only `training` needs torch."""
