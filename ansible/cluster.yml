---
- name: Set up the cluster
  hosts: boards
  become: true
  any_errors_fatal: true
  vars:
    cluster_complete: "{{ cluster_boards | difference(ansible_play_hosts) | length == 0 }}"
  pre_tasks:
    - name: Require a board that is at its address
      ansible.builtin.fail:
        msg: "{{ inventory_hostname }} does not answer at {{ kplab_address }}. Run site.yml without --tags."
      when: not contact.found
      tags: [always]
  roles:
    - settings
    - connection
    - uplink
    - clock
    - repositories
    - packages
    - identity
    - accounts
    - role: trust
      when: cluster_complete | bool
    - firewall
    - software
    - environment
    - role: matrix
      tags: [deploy]
    - role: verify
      when: cluster_complete | bool and not ansible_check_mode
  post_tasks:
    - name: Say what comes next
      ansible.builtin.debug:
        msg: "{{ lookup('template', 'next_steps.j2').splitlines() }}"
      when: inventory_hostname == ansible_play_hosts[0] and not ansible_check_mode
