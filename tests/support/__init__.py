"""Builders of samples and files that several test modules share."""
