---
- name: See what is installed
  tags: [deploy]
  block:
    - name: Pack kplab's sources
      pack_sources:
        checkout: "{{ checkout }}"
        paths: [CMakeLists.txt, cmake, src, include]
      register: software_sources

    - name: Compare the installed builds with the wanted ones
      build_status:
        host: "{{ inventory_hostname }}"
        prefix: "{{ kplab_prefix }}"
        recipes: "{{ software_recipes }}"
        release: "{{ ansible_facts.distribution }} {{ ansible_facts.distribution_version }}"
      register: software_status
      changed_when: ansible_check_mode and software_status.missing | length > 0

- name: Provide the libraries
  ansible.builtin.include_tasks: provide.yml
  loop: "{{ software_libraries }}"
  loop_control:
    loop_var: software_name
  when: not ansible_check_mode and software_sharers | rejectattr('installed') | list | length > 0
  register: software_provided

- name: Test OpenBLAS's arithmetic
  ansible.builtin.command: "{{ kplab_prefix }}/libexec/blas-check"
  register: software_blas_check
  changed_when: false

- name: Pass on the test's warning
  ansible.builtin.debug:
    msg: "WARNING: {{ software_blas_check.stderr }}"
  when: software_blas_check.stderr | default('') | length > 0

- name: Require the libraries
  ansible.builtin.fail:
    msg: "{{ kplab_prefix }} does not have the libraries that the inventory asks for. Run site.yml without --tags."
  when: software_provided is undefined and software_status.missing | intersect(software_libraries) | length > 0
  tags: [deploy]

- name: Provide kplab
  ansible.builtin.include_tasks:
    file: provide.yml
    apply:
      tags: [deploy]
  vars:
    software_name: kplab
  when: not ansible_check_mode and software_sharers | rejectattr('installed') | list | length > 0
  tags: [deploy]

- name: Write the paths for a shell
  ansible.builtin.template:
    src: env.sh.j2
    dest: "{{ kplab_prefix }}/env.sh"
    mode: "0644"
  when: not ansible_check_mode or software_status.missing | length == 0
