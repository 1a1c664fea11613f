"""Lays a view out for OLEDs, which have room to show a whole screen at once."""
