"""Decision trees: how one is grown, and how it predicts."""
