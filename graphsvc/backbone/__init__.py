"""The frozen BART that both models stand on, and the layouts in which text is given to it."""
