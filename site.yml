---
# Turns the boards of the inventory into clusters. See docs/setup.md.
- name: Check the inventory
  ansible.builtin.import_playbook: ansible/check.yml

- name: Open the bundle, if there is one
  ansible.builtin.import_playbook: ansible/offline.yml

- name: Bring every board to its address
  ansible.builtin.import_playbook: ansible/connect.yml

- name: Set up the clusters
  ansible.builtin.import_playbook: ansible/cluster.yml

- name: Set up a machine that works alone
  ansible.builtin.import_playbook: ansible/standalone.yml
