"""What the scatter, descriptor and fold properties share."""
