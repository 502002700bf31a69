"""The Start page: the gallery, and importing an MDP."""
