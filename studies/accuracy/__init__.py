"""Score the default forecaster beside every named model, and write the tables of the manual."""
