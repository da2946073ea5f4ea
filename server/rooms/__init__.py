"""Live rooms. The presenter's page holds a room, and the server only relays it, in memory. See docs/endpoints.md."""
