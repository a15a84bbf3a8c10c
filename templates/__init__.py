"""Starter scenarios and the default theme."""
