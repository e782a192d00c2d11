"""A Gumbel AlphaZero trainer for both games. Run it with `python -m examples.alphazero`."""
