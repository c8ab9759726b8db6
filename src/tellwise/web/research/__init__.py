"""Line research in the app."""
