"""Sound play at any decision, behind one interface: see ``sound.py``."""
