"""The papers' experiments, each as resumable trials that end in a CSV, a table and a plot."""
