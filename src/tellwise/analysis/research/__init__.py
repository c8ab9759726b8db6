"""Line research: any line over several streets, asked of a library."""
