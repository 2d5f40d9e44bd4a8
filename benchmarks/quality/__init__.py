"""Whether a roundtable answers better than one call, and whether the intake asks when it should."""
