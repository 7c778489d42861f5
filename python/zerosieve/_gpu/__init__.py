"""Calls that concern GPUs themselves: listing them, and shaders of the caller's own."""
