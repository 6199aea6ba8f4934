"""What is kept on disk. Only this package speaks SQL."""
