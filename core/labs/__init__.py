"""What is not a predictor of 2D points: loss surfaces, the grid world, the image network."""
