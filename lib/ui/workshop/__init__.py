"""The workshop's screens: the teacher's, the projector's and the phones'."""
