"""What follows a class contest: grades, a page for each student, and who is like whom."""
