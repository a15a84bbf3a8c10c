"""Data with sources and dates: models, GPUs, prices, hosted models, workloads and speed coefficients."""
