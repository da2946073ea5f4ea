"""How good a fitted model is: its metrics on each split, its true error and its diagnosis. Start at evaluator.py."""
