---
# When false, the role only makes sure that the repositories can be reached.
packages_install: true
