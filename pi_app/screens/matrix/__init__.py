"""Lays a view out for LED matrices, where slides take turns and long text scrolls."""
