"""Support vector machines: the model in model.py, its dual problem in dual.py, and the solver in smo.py."""
