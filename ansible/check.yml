---
- name: Check the inventory
  hosts: "{{ 'all' if groups.all else 'localhost' }}"
  any_errors_fatal: true
  tags: [always]
  roles:
    - settings
  tasks:
    - name: Check names, addresses and settings
      check_inventory:
      register: inventory_check
