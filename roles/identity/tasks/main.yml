---
- name: Name the board and its cluster
  ansible.builtin.import_tasks: names.yml

- name: Note the host key
  ansible.builtin.set_fact:
    identity_host_key: "ssh-ed25519 {{ ansible_facts.ssh_host_key_ed25519_public }}"

- name: Replace the host keys that cloned cards share
  ansible.builtin.include_tasks: host_keys.yml
  when:
    - identity_facts | selectattr('ssh_host_key_ed25519_public', 'eq', ansible_facts.ssh_host_key_ed25519_public)
      | list | length > 1
    - not ansible_check_mode

- name: Replace a machine-id that cloned cards share
  ansible.builtin.shell: |
    set -e
    systemd-id128 new >/etc/machine-id
    [ ! -f /var/lib/dbus/machine-id ] || ln -sf /etc/machine-id /var/lib/dbus/machine-id
  changed_when: true
  when: identity_facts | selectattr('machine_id', 'eq', ansible_facts.machine_id) | list | length > 1
