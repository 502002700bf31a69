"""The Rollouts page, and the player that other pages show too."""
