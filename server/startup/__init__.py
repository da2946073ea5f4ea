"""Compiles and loads every kernel in the background, and first those that a request waits for."""
