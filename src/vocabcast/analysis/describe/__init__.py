"""`describe`: a table of measures for each text or group."""
