"""The application and its window, which put the features together."""
