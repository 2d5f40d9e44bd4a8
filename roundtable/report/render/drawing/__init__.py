"""Charts, the timeline and the risk matrix as SVG. Code places every shape, and a model gives only data."""
