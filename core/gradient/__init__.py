"""Learning by descending a loss: losses, update rules, networks, and the two solvers built on them."""
