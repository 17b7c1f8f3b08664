---
- name: Write the folder ~/matrix
  student_folder:
    path: ~/matrix
    files:
      hostfile: "{{ cluster_hostfile | join('\n') }}\n"
      run.sh: "{{ lookup('file', checkout ~ '/tools/run.sh') }}\n"
    links:
      gemm: "{{ kplab_prefix }}/bin/kplab"
      conv: "{{ kplab_prefix }}/bin/kplab"
      pooling: "{{ kplab_prefix }}/bin/kplab"
  become: true
  become_user: "{{ item }}"
  loop: "{{ existing_accounts }}"
