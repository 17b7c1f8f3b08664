---
- name: Set the paths in login shells
  ansible.builtin.copy:
    dest: /etc/profile.d/kplab.sh
    content: "[ ! -r {{ kplab_prefix }}/env.sh ] || . {{ kplab_prefix }}/env.sh\n"
    mode: "0644"

# `ssh board command` reads only .bashrc, and Debian's returns at once, so this must be its first line.
- name: Set the paths in commands run over SSH
  ansible.builtin.lineinfile:
    path: ~/.bashrc
    line: . /etc/profile.d/kplab.sh
    insertbefore: BOF
    create: true
    mode: "0644"
  become: true
  become_user: "{{ item }}"
  loop: "{{ existing_accounts }}"
