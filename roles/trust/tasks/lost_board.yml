---
- name: Make the folders for mpiexec's settings
  ansible.builtin.file:
    path: "{{ kplab_prefix }}/{{ item }}"
    state: directory
    mode: "0755"
  loop: [etc, libexec]

- name: Install an ssh that watches the other board
  ansible.builtin.copy:
    src: kplab-ssh
    dest: "{{ kplab_prefix }}/libexec/kplab-ssh"
    mode: "0755"

# mpiexec reads this file however it was started, which cannot be said of a shell's variables.
- name: Have mpiexec use it
  ansible.builtin.blockinfile:
    path: "{{ kplab_prefix }}/etc/mpiexec.hydra.conf"
    create: true
    mode: "0644"
    marker: "# {mark} kplab cluster"
    block: -launcher-exec {{ kplab_prefix }}/libexec/kplab-ssh
