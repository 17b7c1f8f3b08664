---
# Another cluster's board gets a try, and only one: a build that fails twice is itself at fault.
- name: Stop the cluster whose board failed
  ansible.builtin.fail:
    msg: "{{ software_builder }} did not build {{ software_name }}."
  when: software_builder in cluster_boards

- name: Build in another cluster
  ansible.builtin.import_tasks: build.yml

- name: Give up
  ansible.builtin.fail:
    msg: "{{ software_builder }} did not build {{ software_name }} either."
  when: software_builder_failed | bool
