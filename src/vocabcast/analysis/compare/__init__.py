"""`compare`: which text or group is richer at a common size, and whether the difference is significant."""
