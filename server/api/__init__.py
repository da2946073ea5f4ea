"""What requests, answers and errors look like, and how results are written into them."""
