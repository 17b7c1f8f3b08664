---
- name: Trust openEuler's signing keys
  openeuler_repositories:
    keys: "{{ kplab_repo_keys }}"
    gpgcheck: "{{ kplab_gpgcheck }}"
  when: ansible_facts.distribution == 'openEuler'
