"""The checks of `roundtable doctor`."""
