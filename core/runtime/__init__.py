"""Compiling, the cache, fast mathematics, cancellation and threads. A student may skip all of it."""
