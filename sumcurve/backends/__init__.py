"""What systems, metrics and noises call: a user's function, a local model, an endpoint."""
