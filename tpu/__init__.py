"""What runs on a Cloud TPU VM."""
