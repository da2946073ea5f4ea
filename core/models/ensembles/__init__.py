"""Models made of many: bagging, forests, boosting and voting."""
