"""The JSON of the protocol. The OpenAPI document and the frame schema are made from these types."""
