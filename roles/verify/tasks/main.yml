---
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
  become: true
  become_user: "{{ kplab_user }}"
  when: inventory_hostname == cluster_boards[0]
  block:
    - name: Run the kernels
      ansible.builtin.import_tasks: kernels.yml
