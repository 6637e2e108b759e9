"""What each page says: a typed query, and one function from it to blocks."""
