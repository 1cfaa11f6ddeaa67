"""Running tasks in supervised processes, on this machine or on a cluster."""
