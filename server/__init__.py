"""Requests in, frames out."""
