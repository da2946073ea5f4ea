"""Nearest neighbours, and the search for them."""
