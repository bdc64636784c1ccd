"""A user's file in, a typed table out."""
