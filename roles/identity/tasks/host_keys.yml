---
# The new key is pinned before it is used, so the board is recognised wherever this is interrupted.
- name: Make new host keys
  ansible.builtin.shell: |
    set -e
    rm -rf {{ identity_staging }}
    mkdir -p {{ identity_staging }}/etc/ssh
    ssh-keygen -A -f {{ identity_staging }} >&2
    cut -d ' ' -f 1,2 {{ identity_staging }}/etc/ssh/ssh_host_ed25519_key.pub
  register: identity_new_key
  changed_when: true

- name: Pin the new key
  ansible.builtin.lineinfile:
    path: "{{ known_hosts_file }}"
    line: "{{ inventory_hostname }} {{ identity_new_key.stdout }}"
  delegate_to: localhost
  vars: {ansible_host: localhost}
  become: false
  throttle: 1

- name: Put the new keys to use
  ansible.builtin.shell: |
    set -e
    cp {{ identity_staging }}/etc/ssh/* /etc/ssh
    rm -r {{ identity_staging }}
    systemctl try-restart {{ 'ssh' if ansible_facts.os_family == 'Debian' else 'sshd' }}
  changed_when: true

- name: Forget the shared key
  ansible.builtin.lineinfile:
    path: "{{ known_hosts_file }}"
    line: "{{ inventory_hostname }} {{ identity_host_key }}"
    state: absent
  delegate_to: localhost
  vars: {ansible_host: localhost}
  become: false
  throttle: 1

- name: Note the new key
  ansible.builtin.set_fact:
    identity_host_key: "{{ identity_new_key.stdout }}"
