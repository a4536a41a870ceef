"""Get all of dblp from its archive: find the newest release, download it, and import it as it arrives."""
