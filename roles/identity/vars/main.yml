---
identity_facts: "{{ ansible_play_hosts | map('extract', hostvars, 'ansible_facts') | list }}"
identity_staging: /etc/kplab/new-keys
