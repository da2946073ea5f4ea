"""Shares the processor, the memory and the connections of one server among its clients."""
