---
# How Ansible reaches a board. The fact `contact` says where the board is now, and which password it has.
ansible_host: "{{ contact.address | default(kplab_address) }}"
ansible_user: "{{ kplab_login_user }}"
ansible_password: "{{ (kplab_new_password if contact.new_password | default(false) else kplab_login_password) | string }}"
ansible_become_password: "{{ ansible_password | string }}"
ansible_ssh_host_key_checking: true
# On a busy PC, Ansible's pipe to sshpass sometimes breaks. The password is known to be right by now.
ansible_ssh_retries: 2
# Boards pass through the same address, so a shared connection is named for the contact too.
ansible_control_path: "%(directory)s/{{ contact.id | default('') }}-%%h"
ansible_ssh_args: >-
  {{ contact.ssh_options | default([]) | map('quote') | join(' ') }} -o ControlMaster=auto -o ControlPersist=60s
