"""Decision trees: the model in tree.py, how one is grown in cart.py, and how each split is chosen in splits.py."""
