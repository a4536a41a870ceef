"""The papers that the user is writing, whose bibliographies follow what they cite."""
