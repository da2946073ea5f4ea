"""How good a fitted model is: its metrics, its true error and its diagnosis."""
