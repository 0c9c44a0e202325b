"""A kiosk that visitors reach by sound. An example to copy: see README.md."""
