---
# Whether to wait for the board to be plugged in, and to look at the first-contact address too.
contact_wait: false
