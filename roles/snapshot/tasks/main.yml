---
- name: Record how the board came, for reset.yml
  take_snapshot:
    address: "{{ contact.address }}"
    family: "{{ ansible_facts.os_family }}"
