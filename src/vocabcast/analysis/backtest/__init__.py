"""`backtest`: forecast each text from a part of it, and score the forecasts against the whole."""
