---
- name: Know every board's host key
  ansible.builtin.blockinfile:
    path: /etc/ssh/ssh_known_hosts
    create: true
    mode: "0644"
    marker: "# {mark} kplab cluster"
    block: |
      {% for board in cluster_boards %}
      {{ board }},{{ hostvars[board].kplab_address }} {{ hostvars[board].identity_host_key }}
      {% endfor %}

# LogLevel keeps openEuler's login banner out of every program's output.
- name: Use the cluster key between boards
  ansible.builtin.blockinfile:
    path: /etc/ssh/ssh_config
    marker: "# {mark} kplab cluster"
    validate: ssh -G -F %s localhost
    block: |
      Host {{ (cluster_boards + cluster_addresses) | join(' ') }}
          IdentityFile ~/.ssh/id_kplab
          LogLevel ERROR

- name: Let each account in from every board
  ansible.builtin.blockinfile:
    path: ~/.ssh/authorized_keys
    create: true
    mode: "0600"
    marker: "# {mark} kplab cluster"
    block: |
      {% for board in cluster_boards %}
      {% for account in hostvars[board].accounts_made.results if account.item == item %}
      {{ account.ssh_public_key | default('') }}
      {% endfor %}
      {% endfor %}
  become: true
  become_user: "{{ item }}"
  loop: "{{ existing_accounts }}"

- name: End a job when one of its boards is lost
  ansible.builtin.import_tasks: lost_board.yml
