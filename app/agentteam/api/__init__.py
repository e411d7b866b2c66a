"""HTTP and WebSocket: parse, call, shape."""
