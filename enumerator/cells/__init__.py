"""The cells of parameter space: regions, phase diagrams and the paper's numbering."""
