"""Models that also learn from unlabelled points."""
