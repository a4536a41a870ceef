"""RIS, and the plain text of Web of Science."""
