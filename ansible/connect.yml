---
- name: Find the boards that have their address already
  hosts: boards
  become: true
  any_errors_fatal: true
  roles:
    - settings
    - connection
    - role: contact
      tags: [always]
    # At once, since an interrupted run may have left the board about to give its address up.
    - role: address
      when: contact.found

# Factory boards all have the same address, so each must leave it before the next is plugged in.
- name: Move new boards to their address, one at a time
  hosts: boards:&newcomers
  serial: 1
  become: true
  any_errors_fatal: true
  roles:
    - settings
    - connection
    - role: contact
      contact_wait: true
    - uplink
    - clock
    - repositories
    - role: packages
      packages_install: false
    - address
