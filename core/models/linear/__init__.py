"""Linear and logistic regression, on features of the inputs."""
