---
# In a login of its own: systemd removes the shared memory of a user who has none, even while MPI is using it.
- name: Examine the cluster as the lab user
  ansible.builtin.import_tasks: doctor.yml
  vars:
    verify_login: ssh -o BatchMode=yes {{ inventory_hostname }}
  become: true
  become_user: "{{ kplab_user }}"
  when: inventory_hostname == cluster_boards[0]

# The doctor tries one account, to and from one board.
- name: Log in to every board without a prompt
  ansible.builtin.shell: |
    for board in {{ cluster_boards | join(' ') }}; do
        timeout 60 ssh -n -o BatchMode=yes "$board" true || exit
    done
  become: true
  become_user: "{{ item }}"
  loop: "{{ lab_accounts }}"
  changed_when: false

- name: Run the kernels as the lab user
  ansible.builtin.import_tasks: kernels.yml
  vars:
    verify_login: ssh -n -o BatchMode=yes {{ inventory_hostname }}
  become: true
  become_user: "{{ kplab_user }}"
  when: inventory_hostname == cluster_boards[0]
