"""Request plumbing and drawing, shared by the views."""
