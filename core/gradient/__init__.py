"""Learning by minimising a loss.

Read losses.py, optimizers.py and network.py, in that order; descent.py then runs the epochs. least_squares.py and
newton.py are a linear model's exact solvers.
"""
