"""Where maps and Markov chains on finite sets end up."""
