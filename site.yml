---
# Turns the boards of the inventory into a cluster. See docs/setup.md.
- name: Check the inventory
  ansible.builtin.import_playbook: ansible/check.yml

- name: Bring every board to its address
  ansible.builtin.import_playbook: ansible/connect.yml

- name: Set up the cluster
  ansible.builtin.import_playbook: ansible/cluster.yml

- name: Set up a machine that works alone
  ansible.builtin.import_playbook: ansible/standalone.yml
