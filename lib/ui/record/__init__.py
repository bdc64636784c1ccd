"""The record that a browser keeps, and the bridge to it."""
