"""Makes the views that cost something, and so come only when asked for. Their types are in core/views/offered.py."""
