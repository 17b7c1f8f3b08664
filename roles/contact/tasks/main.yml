---
- name: Find the board and log in
  find_board:
    name: "{{ inventory_hostname }}"
    address: "{{ kplab_address }}"
    first_contact_address: "{{ kplab_first_contact_address if contact_wait else '' }}"
    wait_seconds: "{{ kplab_wait_seconds }}"
    user: "{{ kplab_login_user }}"
    password: "{{ kplab_login_password | string }}"
    new_password: "{{ kplab_new_password | string }}"
    known_hosts: "{{ known_hosts_file }}"
  register: contact_search

- name: Note how to reach the board
  ansible.builtin.set_fact:
    contact: "{{ contact_search.contact }}"

- name: Queue a board that is not at its address yet
  ansible.builtin.group_by:
    key: newcomers
  changed_when: false
  when: not contact.found

- name: Gather facts
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", distribution, platform, ssh_pub_keys]
  when: contact.found

- name: Require a system that is supported
  ansible.builtin.fail:
    msg: "{{ ansible_facts.distribution }} is not supported: use openEuler, or a system of the Debian family."
  when: contact.found and ansible_facts.os_family not in ['RedHat', 'Debian']
