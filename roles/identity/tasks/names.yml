---
- name: List the cluster in /etc/hosts
  hosts_block:
    boards: "{{ dict(cluster_boards | zip(cluster_addresses)) }}"

- name: Set the host name
  ansible.builtin.hostname:
    name: "{{ inventory_hostname }}"
    use: systemd
