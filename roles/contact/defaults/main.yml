---
# Where to look. `address`: at the board's own. `mac`: also on the whole cable, by its MAC. `wait`: also at
# the first-contact address, until somebody plugs the board in.
contact_search: address
