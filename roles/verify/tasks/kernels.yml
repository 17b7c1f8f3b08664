---
# The hostfile in ~/matrix may be a student's own, so the boards are named here.
# `phases` gives every board an equal share, where the default may leave a slow one idle.
# No cache: set-up leaves nothing in the user's home, and gemm's trial on a busy board is not worth keeping.
- name: Run each kernel on every board, and check its result
  ansible.builtin.command:
    cmd: >-
      {{ verify_login | default('') }} env XDG_CACHE_HOME=/dev/null timeout --kill-after=10 300
      {{ kplab_prefix }}/bin/mpiexec -hosts {{ cluster_hostfile | join(',') }}
      -n {{ cluster_slots | sum }} {{ kplab_prefix }}/bin/kplab {{ item }}
      --n 512 --schedule phases --repeat 1 --json
    chdir: /
  loop: [gemm, conv, pool]
  register: verify_run
  changed_when: false
  failed_when: >-
    verify_run.rc != 0
    or (verify_run.stdout_lines[-1] | from_json).per_rank | map(attribute='host') | unique | list | length
    != cluster_boards | length
