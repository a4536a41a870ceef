"""The parts of the window. They talk through the session, never to one another."""
