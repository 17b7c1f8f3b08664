---
- name: Open the bundle
  hosts: boards
  any_errors_fatal: true
  tags: [always]
  roles:
    - settings
  tasks:
    - name: Check the bundle against its checksum and the inventory
      ansible.builtin.include_role:
        name: bundle
        tasks_from: open
      when: kplab_bundle | length > 0
