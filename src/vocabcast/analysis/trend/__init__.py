"""`trend`: richness and productivity over time, after Säily and Suomela's types3."""
