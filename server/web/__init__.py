"""What browsers are served besides computations, and which sites may use the API."""
