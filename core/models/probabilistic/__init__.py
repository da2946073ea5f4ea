"""Models made of Gaussian distributions."""
