"""Compiles every model at start-up, so that no request waits for the compiler."""
