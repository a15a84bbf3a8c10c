"""Expanding a scenario into tables, evaluating them, and giving the results as DataFrames."""
