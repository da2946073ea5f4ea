"""Decision trees: the model in tree.py, and how one is grown, by Gini impurity or entropy, in cart.py."""
