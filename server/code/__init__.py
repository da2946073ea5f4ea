"""An experiment written out as code: a curl command, Python on `core`, and scikit-learn."""
