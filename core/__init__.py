"""Boundary Lab's numbers: data with a known truth, models written to be read, and studies of them."""

__version__ = "0.2.0"
