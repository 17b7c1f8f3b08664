---
- name: Make the accounts, each with a key that never leaves this board
  ansible.builtin.user:
    name: "{{ item }}"
    shell: /bin/bash
    groups: "{{ 'sudo' if ansible_facts.os_family == 'Debian' else 'wheel' }}"
    append: true
    generate_ssh_key: true
    ssh_key_type: ed25519
    ssh_key_file: .ssh/id_kplab
    ssh_key_comment: "{{ item }}@{{ inventory_hostname }}"
  loop: "{{ lab_accounts }}"
  register: accounts_made

- name: Set the passwords
  account_passwords:
    login_user: "{{ kplab_login_user }}"
    login_password: "{{ kplab_login_password | string }}"
    new_password: "{{ kplab_new_password | string }}"
    lab_user: "{{ kplab_user }}"
    admins: "{{ kplab_admins }}"
  register: accounts_passwords

- name: Use the new password from here on
  ansible.builtin.set_fact:
    contact: "{{ contact | combine({'new_password': true}) }}"
  when: kplab_new_password | string | length > 0 and not ansible_check_mode
