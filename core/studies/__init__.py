"""Experiments that train a model many times. They know models only through the contract."""
