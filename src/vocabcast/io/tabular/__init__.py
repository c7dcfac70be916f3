"""Tables: parse the rows, find the layout and the role of each column, then convert them to text or counts."""
